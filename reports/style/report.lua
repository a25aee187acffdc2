-- Sets the title and authors from the .bioage-* blocks that parts/title.md prints, and fits
-- banners, notes, links and figures to each format.

local authors, title = pandoc.List(), nil

local function read_title(div)
  local text = pandoc.utils.blocks_to_inlines(div.content)
  local kind = div.classes[1]
  if kind == "bioage-title" then
    title = text
  elseif kind == "bioage-author" then
    authors:insert(text)
  else
    return nil
  end
  return {}
end

local function fit_div(div)
  if FORMAT ~= "typst" then return nil end
  if div.classes:includes("banner") then
    return { pandoc.RawBlock("typst", "#banner["), div.content[1], pandoc.RawBlock("typst", "]") }
  elseif div.classes:includes("table-note") then
    return { pandoc.RawBlock("typst", "#note["), div.content[1], pandoc.RawBlock("typst", "]") }
  end
end

-- Links to the data and into the supplement lead to files beside the HTML documents alone.
local function fit_span(span)
  if span.classes:includes("data-links") and not FORMAT:match("^html") then return {} end
end

local function fit_link(link)
  if link.classes:includes("supplement") and not FORMAT:match("^html") then return link.content end
end

-- The command runs the cells of several documents as one. Only the first is made from that run.
local function first_document(blocks)
  local kept = pandoc.Blocks({})
  for _, block in ipairs(blocks) do
    if block.t == "Div" and block.classes:includes("bioage-next-document") then break end
    kept:insert(block)
  end
  return kept
end

-- Word gets the PNG; the other formats get the vector file.
local function choose_image(image)
  if FORMAT ~= "docx" and image.src:match("^_figures/") then
    image.src = image.src:gsub("%.png$", ".svg")
    return image
  end
end

local function mend_references(doc)
  local anchors = {}
  local function note(element) anchors[element.identifier] = true end
  doc:walk({ Header = note, Div = note, Figure = note, Image = note, Table = note })
  return doc:walk({
    Cite = function(cite)
      local kept = cite.citations:filter(function(citation)
        local kind = citation.id:match("^(%a+)%-")
        return anchors[citation.id] or not (kind == "sec" or kind == "fig" or kind == "tbl")
      end)
      if #kept == 0 then return pandoc.Inlines("[not in this report]") end
      cite.citations = kept
      return cite
    end,
  })
end

function Pandoc(doc)
  doc.blocks = first_document(doc.blocks)
  doc = doc:walk({ Div = read_title })
  doc = doc:walk({ Div = fit_div, Image = choose_image, Span = fit_span, Link = fit_link })
  if title then
    doc.meta.title = title
    doc.meta.pagetitle = pandoc.utils.stringify(title)
  end
  if #authors > 0 then
    doc.meta.author = authors
    doc.meta["by-author"] = authors:map(function(name) return { name = { literal = name } } end)
    doc.meta.labels = { authors = #authors > 1 and "Authors" or "Author" }
  end
  return mend_references(doc)
end

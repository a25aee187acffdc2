-- Fits what Quarto makes to Word.

if FORMAT ~= "docx" then return {} end

-- Quarto gives every caption the figures' style, in a second set of properties, which is not valid
-- Word. The tables' own style keeps a caption on the page of its table.
local function with_styled_caption(blocks)
  local style = "Image Caption"
  blocks:walk({ Table = function() style = "Table Caption" end })
  return blocks:walk({
    Para = function(para)
      local words = para.content:filter(function(inline)
        return not (inline.t == "RawInline" and inline.text:match("ImageCaption"))
      end)
      if #words == #para.content then return nil end
      return pandoc.Div(pandoc.Para(words), { ["custom-style"] = style })
    end,
  })
end

-- Quarto boxes each figure and table in a table of one cell, which clips the figure, centres every
-- column and keeps a long table's headings from repeating.
function Table(tbl)
  local rows = tbl.bodies[1] and tbl.bodies[1].body
  if #tbl.colspecs == 1 and #tbl.head.rows == 0 and rows and #rows == 1 then
    return with_styled_caption(rows[1].cells[1].contents)
  end
end

-- A tight list would get the small type of table cells.
function BulletList(list)
  return list:walk({ Plain = function(line) return pandoc.Para(line.content) end })
end

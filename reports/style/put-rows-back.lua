-- Undoes set-rows-aside.lua. A row with only its first cell filled is a subheading, which gets the
-- table's whole width and stays on the page of the row below it.

local function kept_with_next(words)
  if FORMAT == "typst" then
    local opening, closing = pandoc.RawInline("typst", "#subheading["), pandoc.RawInline("typst", "]")
    return { pandoc.Plain({ opening, pandoc.Span(words), closing }) }, { ["typst:breakable"] = "true" }
  elseif FORMAT == "docx" then
    return { pandoc.Div(pandoc.Para(words), { ["custom-style"] = "Table Subheading" }) }, {}
  end
  return { pandoc.Plain(words) }, {}
end

local function span_if_subheading(row)
  if #row.cells == 1 then return row end
  for index = 2, #row.cells do
    if pandoc.utils.stringify(row.cells[index].contents) ~= "" then return row end
  end
  local blocks, attributes = kept_with_next(pandoc.utils.blocks_to_inlines(row.cells[1].contents))
  return pandoc.Row({ pandoc.Cell(blocks, "AlignLeft", 1, #row.cells, attributes) })
end

function Table(tbl)
  local body = tbl.bodies[1]
  if not body or #body.body ~= 1 then return nil end
  local index = pandoc.utils.stringify(body.body[1].cells[1].contents):match("^bioage%-rows%-(%d+)$")
  if not index then return nil end
  body.body = package.loaded["bioage.rows"][tonumber(index)]:map(span_if_subheading)
  tbl.bodies = { body }
  return tbl
end

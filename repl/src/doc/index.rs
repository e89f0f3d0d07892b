//! The front page, with the graph of imports, and the data for searching.

use std::collections::BTreeMap;

use html_escape::encode_text;

use super::{Modules, Page, frame};

const BOX_HEIGHT: usize = 24;
const ROW_HEIGHT: usize = 54;
const LETTER_WIDTH: usize = 7;
const GAP: usize = 12;

pub fn entries(pages: &[Page]) -> String {
    let entries: serde_json::Value =
        pages.iter().flat_map(|page| &page.entries).map(|entry| entry.to_vec()).collect();
    format!("const entries = {entries};\n")
}

pub fn page(pages: &[Page], modules: &Modules) -> String {
    let item = |page: &Page| {
        let module = &modules[&page.module];
        let errors =
            if page.errors > 0 { format!(", {} errors", page.errors) } else { String::new() };
        format!(
            "<li><a href=\"{}\">{}</a> ({} names{errors})</li>\n",
            module.page,
            encode_text(&module.title),
            page.entries.len()
        )
    };
    let list: String = pages.iter().map(item).collect();
    frame(
        "Theories",
        &format!(
            "<ul class=\"modules\">\n{list}</ul>\n<h2>Imports</h2>\n{}",
            graph(pages, modules)
        ),
    )
}

/// Each page in the first row below all that it imports. A cycle's pages share the last row.
fn rows(pages: &[Page]) -> Vec<Vec<&Page>> {
    let (mut rows, mut rest) = (Vec::new(), Vec::from_iter(pages));
    while !rest.is_empty() {
        let is_ready =
            |page: &&Page| rest.iter().all(|other| !page.imports.contains(&other.module));
        let (ready, later): (Vec<_>, Vec<_>) = rest.iter().copied().partition(is_ready);
        let (row, later) = if ready.is_empty() { (later, ready) } else { (ready, later) };
        rows.push(row);
        rest = later;
    }
    rows
}

fn graph(pages: &[Page], modules: &Modules) -> String {
    let box_width = |page: &Page| LETTER_WIDTH * modules[&page.module].title.chars().count() + GAP;
    let row_width = |row: &Vec<&Page>| row.iter().map(|page| box_width(page) + GAP).sum::<usize>();
    let rows = rows(pages);
    let (width, height) = (rows.iter().map(row_width).max().unwrap_or(0), ROW_HEIGHT * rows.len());
    let (mut boxes, mut lines, mut tops) = (String::new(), String::new(), BTreeMap::new());
    for (number, row) in rows.iter().enumerate() {
        let (mut left, top) = ((width - row_width(row) + GAP) / 2, ROW_HEIGHT * number + 1);
        for page in row {
            let (module, width) = (&modules[&page.module], box_width(page));
            let (middle, title) = (left + width / 2, encode_text(&module.title));
            boxes += &format!(
                "<a href=\"{}\"><rect x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{BOX_HEIGHT}\" rx=\"4\"/>",
                module.page
            );
            boxes += &format!(
                "<text x=\"{middle}\" y=\"{}\">{title}</text></a>\n",
                top + BOX_HEIGHT * 2 / 3
            );
            for (x, y) in page.imports.iter().filter_map(|import| tops.get(import)) {
                lines += &format!("<path d=\"M{x} {} L{middle} {top}\"/>\n", y + BOX_HEIGHT);
            }
            tops.insert(&page.module, (middle, top));
            left += width + GAP;
        }
    }
    format!(
        "<div class=\"graph\"><svg width=\"{width}\" height=\"{height}\" role=\"img\" aria-label=\"Imports\">\n{lines}{boxes}</svg></div>"
    )
}

//! A document as one web page.

use maud::{DOCTYPE, Html, html};

use crate::document::Block;
use crate::table::PAGE_ROWS;
use crate::{Document, Figure, Table};

impl Document {
    /// One page that needs no other file. A very long table is cut, and says by how much.
    pub fn to_html(&self) -> String {
        page(self).into_string()
    }
}

fn page(document: &Document) -> Html {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { @if document.title.is_empty() { "Report" } @else { (document.title) } }
                style { (Html::from_already_escaped(include_str!("page.css").into())) }
            }
            body { main { @for part in &document.blocks { (block(part)) "\n" } } }
        }
    }
}

fn block(block: &Block) -> Html {
    match block {
        Block::Heading(level, text) => html! {
            (Html::from_already_escaped(format!("<h{level}>"))) (text) (Html::from_already_escaped(format!("</h{level}>")))
        },
        Block::Paragraph(text) => html! { p { (text) } },
        Block::Code(text) => html! { pre { code { (text) } } },
        Block::Table(content) => table(content),
        Block::Figure(content) => figure(content),
    }
}

fn table(table: &Table) -> Html {
    let classes: Vec<_> = table.numeric().map(|numeric| numeric.then_some("number")).collect();
    let all = table.rows.len() + table.unmade;
    let left_out = all.saturating_sub(PAGE_ROWS);
    html! {
        figure {
            @if !table.title.is_empty() { figcaption.title { (table.title) } }
            div.scroll { table {
                thead { tr { @for (name, class) in table.columns.iter().zip(&classes) {
                    th scope="col" class=[class] { (name) }
                } } }
                tbody { @for row in table.rows.iter().take(PAGE_ROWS) {
                    tr { @for (cell, class) in row.iter().zip(&classes) {
                        td class=[class] {
                            @if cell.is_marked() { strong { (cell) } } @else { (cell) }
                        }
                    } }
                } }
            } }
            @if left_out > 0 {
                p.note { (left_out) " of " (all) " rows left out." }
            }
            @for note in &table.notes { p.note { (note) } }
        }
    }
}

/// A wide drawing shrunk to a phone is illegible, so the style sheet chooses between two.
fn figure(figure: &Figure) -> Html {
    html! {
        figure {
            div.wide role="img" aria-label=(figure.caption) { (Html::from_already_escaped(figure.to_svg())) }
            div.narrow role="img" aria-label=(figure.caption) {
                (Html::from_already_escaped(figure.to_narrow_svg()))
            }
            figcaption.note { (figure.caption) }
        }
    }
}

//! A sequence of headings, prose, tables and figures.

use crate::text::{join_blocks, wrap};
use crate::{Figure, Panel, Table, escape};

/// The deepest heading that HTML and Markdown have.
const MAX_LEVEL: usize = 6;

/// A report, written once and rendered for a terminal, as Markdown or as a web page.
#[derive(Debug, Clone)]
pub struct Document {
    pub(crate) title: String,
    pub(crate) blocks: Vec<Block>,
}

#[derive(Debug, Clone)]
pub(crate) enum Block {
    /// Level 1 is the document's title.
    Heading(usize, String),
    Paragraph(String),
    Code(String),
    Table(Table),
    Figure(Figure),
}

impl Document {
    /// An empty document. An empty title is not shown.
    pub fn new(title: impl Into<String>) -> Self {
        let title = title.into();
        let heading = (!title.is_empty()).then(|| Block::Heading(1, title.clone()));
        Self { title, blocks: heading.into_iter().collect() }
    }

    /// Starts a section.
    pub fn heading(&mut self, text: impl Into<String>) -> &mut Self {
        self.push(Block::Heading(2, text.into()))
    }

    /// Adds a paragraph of plain text.
    pub fn paragraph(&mut self, text: impl Into<String>) -> &mut Self {
        self.push(Block::Paragraph(text.into()))
    }

    /// Adds text whose lines and spacing are kept, such as a formula or a command.
    pub fn code(&mut self, text: impl Into<String>) -> &mut Self {
        self.push(Block::Code(text.into()))
    }

    /// Adds a panel as a small chart made of text, for a terminal.
    pub fn sketch(&mut self, panel: &Panel) -> &mut Self {
        self.code(panel.sketch())
    }

    /// Adds a table.
    pub fn table(&mut self, table: Table) -> &mut Self {
        self.push(Block::Table(table))
    }

    /// Adds a figure.
    pub fn figure(&mut self, figure: Figure) -> &mut Self {
        self.push(Block::Figure(figure))
    }

    /// Adds `other` as a section: its title and headings go one level down. Without a title it
    /// makes no section, and its headings stay as they are.
    pub fn append(&mut self, other: Self) -> &mut Self {
        let depth = usize::from(!other.title.is_empty());
        self.blocks.extend(other.blocks.into_iter().map(|block| match block {
            Block::Heading(level, text) => Block::Heading(MAX_LEVEL.min(level + depth), text),
            block => block,
        }));
        self
    }

    /// The figures in order, for saving beside the Markdown that links to them.
    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Figure(figure) => Some(figure),
            _ => None,
        })
    }

    /// GitHub's Markdown, in which a figure links to `<figure_dir>/<name>.svg`.
    pub fn to_markdown(&self, figure_dir: &str) -> String {
        join_blocks(self.blocks.iter().map(|block| match block {
            Block::Heading(level, text) => "#".repeat(*level) + " " + &escape::markdown(text),
            Block::Paragraph(text) => escape::markdown_paragraph(text),
            Block::Code(text) => escape::markdown_code(text),
            Block::Table(table) => table.to_markdown(),
            Block::Figure(figure) => markdown_figure(figure, figure_dir),
        }))
    }

    /// Text for a terminal, without the figures. Paragraphs wrap at 100 columns.
    pub fn to_text(&self) -> String {
        join_blocks(self.blocks.iter().map(|block| match block {
            Block::Heading(level, text) => underlined(text, if *level == 1 { "=" } else { "-" }),
            Block::Paragraph(text) => wrap(text),
            Block::Code(text) => textwrap::indent(&escape::lines(text), "    "),
            Block::Table(table) => table.to_text(),
            Block::Figure(_) => String::new(),
        }))
    }

    fn push(&mut self, block: Block) -> &mut Self {
        self.blocks.push(block);
        self
    }
}

fn underlined(text: &str, stroke: &str) -> String {
    let text = wrap(text);
    let width = text.lines().map(textwrap::core::display_width).max().unwrap_or_default();
    format!("{text}\n{}", stroke.repeat(width))
}

fn markdown_figure(figure: &Figure, dir: &str) -> String {
    let separator = if dir.is_empty() || dir.ends_with('/') { "" } else { "/" };
    let path = escape::markdown_path(&format!("{dir}{separator}{}.svg", figure.name()));
    let image = format!("![{}]({path})", escape::markdown(figure.name()));
    join_blocks([image, escape::markdown_paragraph(&figure.caption)].into_iter())
}

//! Cells, tables and documents in each format.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use report::{Cell, Document, Figure, Table};

#[track_caller]
fn check(cell: Cell, expected: &str) {
    assert_eq!(cell.to_string(), expected);
}

fn errors() -> Table {
    let mut table = Table::new("Errors", ["Method", "MAE", "Runs"]).note("Lower is better.");
    table.push(["Last, naïve".into(), Cell::fixed(8.3, 2).marked(), 7_usize.into()]);
    table.push(["Mean".into(), Cell::fixed(-16.0, 2)]);
    table
}

/// A document with `text` wherever text can go.
fn everywhere(text: &str) -> Document {
    let mut table = Table::new(text, [text]).note(text);
    table.push([Cell::from(text).marked()]);
    let mut document = Document::new(text);
    document.heading(text).paragraph(text).code(text).table(table).figure(Figure::new(text, text));
    document
}

#[test]
fn fixed_has_no_negative_zero_and_no_endless_digits() {
    check(Cell::fixed(-0.004, 2), "0.00");
    check(Cell::fixed(-0.006, 2), "-0.01");
    check(Cell::fixed(1234567.891, 1), "1234567.9");
    check(Cell::fixed(-1.5e300, 2), "-1.50e300");
    check(Cell::percent(25.0 / 29.0, 1), "86.2%");
    check(Cell::percent(-1e-9, 0), "0%");
}

#[test]
fn significant_keeps_integer_digits_and_reads_at_every_scale() {
    check(Cell::significant(123456.7, 3), "123457");
    check(Cell::significant(9.996, 3), "10.0");
    check(Cell::significant(-0.00012345, 2), "-0.00012");
    check(Cell::significant(1.234e-300, 3), "1.23e-300");
    check(Cell::significant(1e300, 2), "1.0e300");
    check(Cell::significant(-0.0, 3), "0");
}

#[test]
fn exact_is_short() {
    check(Cell::exact(0.1), "0.1");
    check(Cell::exact(100.0), "100");
    check(Cell::exact(1e-300), "1e-300");
}

#[test]
fn missing_and_non_finite_numbers_are_absent() {
    for value in [None, Some(f64::NAN), Some(f64::NEG_INFINITY)] {
        let (fixed, significant) = (Cell::fixed(value, 1), Cell::significant(value, 1));
        for cell in [fixed, significant, Cell::percent(value, 1), Cell::exact(value)] {
            assert_eq!(cell, Cell::Absent);
        }
    }
}

#[test]
fn a_table_reads_alike_in_each_format() {
    let text = "\
Errors
Method          MAE  Runs
─────────────────────────
Last, naïve    8.30     7
Mean         -16.00     –
Lower is better.
";
    let markdown = "\
**Errors**

| Method | MAE | Runs |
| --- | --: | --: |
| Last, naïve | **8.30** | 7 |
| Mean | -16.00 | – |

Lower is better.
";
    assert_eq!(errors().to_text(), text);
    assert_eq!(errors().to_markdown(), markdown);
    assert_eq!(errors().to_csv(), "Method,MAE,Runs\n\"Last, naïve\",8.30,7\nMean,-16.00,\n");
    let html = Document::new("").table(errors()).to_html();
    assert!(html.contains(r#"<td class="number"><strong>8.30</strong></td>"#));
}

#[test]
fn csv_disarms_formulas_and_leaves_numbers_alone() {
    let mut table = Table::new("", ["=A1"]);
    for text in ["=1+1", "+x", " @x", "-1+1", "-3", "+0.5", "2024-01"] {
        table.push([Cell::from(text).marked()]);
    }
    table.push([Cell::percent(-0.5, 0)]);
    assert_eq!(table.to_csv(), "'=A1\n'=1+1\n'+x\n' @x\n'-1+1\n-3\n+0.5\n2024-01\n-50%\n");
}

#[test]
fn markdown_does_not_read_text_as_markup() {
    let paragraph = |text| Document::new("").paragraph(text).to_markdown("");
    assert_eq!(paragraph("a|b *c*\n<i>"), "a\\|b \\*c\\* \\<i\\>\n");
    assert_eq!(paragraph("1. one"), "1\\. one\n");
    assert_eq!(paragraph("- one"), "\\- one\n");
    assert_eq!(paragraph("1.5 times"), "1.5 times\n");
    assert_eq!(Document::new("").code("```").to_markdown(""), "````text\n```\n````\n");
}

#[test]
fn an_appended_document_becomes_a_section() {
    let mut part = Document::new("Part");
    part.heading("Detail").figure(Figure::new("fit (1)", "The fit."));
    let mut whole = Document::new("Whole");
    whole.append(part);
    assert_eq!(
        whole.to_markdown("my figures"),
        "# Whole\n\n## Part\n\n### Detail\n\n\
         ![fit (1)](my%20figures/fit%20%281%29.svg)\n\nThe fit.\n"
    );
    assert_eq!(whole.to_text(), "Whole\n=====\n\nPart\n----\n\nDetail\n------\n");
    assert!(whole.to_html().contains("<h3>Detail</h3>"));
    assert_eq!(whole.figures().map(Figure::name).collect::<Vec<_>>(), ["fit (1)"]);
}

#[test]
fn terminal_paragraphs_wrap_at_a_hundred_columns() {
    let text = Document::new("").paragraph("word ".repeat(30)).to_text();
    assert_eq!(text.lines().map(str::len).collect::<Vec<_>>(), [99, 49]);
}

#[test]
fn only_the_web_page_cuts_a_long_table() {
    let mut table = Table::new("", ["n"]);
    (0..512_usize).for_each(|n| table.push([n.into()]));
    assert_eq!(table.to_csv().lines().count(), 513);
    let html = Document::new("").table(table).to_html();
    assert!(html.contains(">499<") && !html.contains(">500<"));
    assert!(html.contains("12 of 512 rows left out."));
}

#[test]
fn the_web_page_does_not_read_text_as_markup() {
    let html = everywhere("\"><script>").to_html();
    assert!(!html.contains("<script"));
    assert!(html.contains("<h1>&quot;&gt;&lt;script&gt;</h1>"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), ..ProptestConfig::default() })]

    #[test]
    fn numbers_parse_back_to_the_precision_asked(value: f64, digits in 1..8_usize) {
        let parse = |cell: Cell| cell.to_string().parse::<f64>().unwrap();
        prop_assert_eq!(parse(Cell::exact(value)), value);
        // Near the top of the range, the rounded decimal is too great for an `f64`.
        let value = value.clamp(-1e308, 1e308);
        let error = (parse(Cell::significant(value, digits)) - value).abs();
        prop_assert!(error <= value.abs() * libm::exp10(1.0 - digits as f64));
    }

    #[test]
    fn no_control_character_reaches_the_terminal(text in "[\\x00-\\xa0]{0,20}") {
        let shown = everywhere(&text).to_text();
        prop_assert!(shown.chars().all(|c| c == '\n' || !c.is_control()));
    }
}

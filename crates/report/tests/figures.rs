//! What the SVG of a figure holds.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use report::{Figure, Ink, Panel};

const BLUE: &str = "#0072B2";

fn panel() -> Panel {
    Panel::new("", "", "")
}

fn svg(panel: Panel) -> String {
    Figure::new("", "").panel(panel).to_svg()
}

fn texts(svg: &str) -> Vec<&str> {
    let lines: Vec<_> = svg.lines().collect();
    lines.windows(2).filter(|pair| pair[0].starts_with("<text")).map(|pair| pair[1]).collect()
}

fn blue<'a>(svg: &'a str, tag: &str) -> Vec<&'a str> {
    svg.lines().filter(|line| line.starts_with(tag) && line.contains(BLUE)).collect()
}

/// The numbers in an attribute of an element.
fn numbers(element: &str, attribute: &str) -> Vec<f64> {
    let value = element.split(&format!(" {attribute}=\"")).nth(1).unwrap_or_default();
    value.split(['"', ' ', ',']).map_while(|number| number.parse().ok()).collect()
}

fn heights(polyline: &str) -> Vec<f64> {
    numbers(polyline, "points").into_iter().skip(1).step_by(2).collect()
}

#[test]
fn an_empty_figure_is_a_white_sheet() {
    let svg = Figure::new("", "").to_svg();
    assert!(svg.starts_with(r#"<svg width="880" height="380" "#) && svg.ends_with("</svg>\n"));
    assert_eq!(numbers(&svg, "viewBox"), [0.0, 0.0, 3520.0, 1520.0]);
    assert!(svg.contains(r##"width="3520" height="1520" opacity="1" fill="#FFFFFF""##));
}

#[test]
fn a_line_is_drawn_to_scale_with_greater_values_higher() {
    let svg = svg(panel().line("", Ink::Blue, [(0.0, 0.0), (1.0, 3.0), (2.0, 1.0)]));
    let y = heights(blue(&svg, "<polyline")[0]);
    assert!(y[1] < y[0] && ((y[0] - y[1]) / (y[0] - y[2]) - 3.0).abs() < 0.01, "{y:?}");
    assert_eq!(texts(&svg), ["0", "1", "2", "3", "0", "1", "2"]);
}

#[test]
fn nan_breaks_a_line_and_a_stranded_point_stays_visible() {
    let values = [1.0, 2.0, f64::NAN, 3.0, f64::INFINITY, 4.0, 5.0];
    let svg = svg(panel().line("", Ink::Blue, (0..).map(f64::from).zip(values)));
    assert_eq!((blue(&svg, "<polyline").len(), blue(&svg, "<circle").len()), (2, 1));
}

#[test]
fn only_a_dashed_line_has_dashes() {
    let points = [(0.0, 0.0), (1.0, 1.0)];
    let svg = svg(panel().line("", Ink::Red, points).dashed("", Ink::Blue, points));
    assert_eq!(svg.matches("stroke-dasharray").count(), 1);
    assert_eq!(numbers(blue(&svg, "<polyline")[0], "stroke-dasharray"), [24.0, 16.0]);
}

#[test]
fn panels_share_a_legend_that_lies_above_their_data() {
    let points = [(0.0, 0.0), (1.0, 1.0)];
    let panel = panel().line("Observed", Ink::Blue, points).dots("", Ink::Red, points);
    let svg = Figure::new("", "").panel(panel.clone()).panel(panel).to_svg();
    assert_eq!(svg.matches("Observed").count(), 1);
    let [swatch, data @ ..] = &blue(&svg, "<polyline")[..] else { panic!("no lines") };
    assert!(data.iter().flat_map(|line| heights(line)).all(|y| y > heights(swatch)[0] + 50.0));
}

#[test]
fn named_ticks_ask_only_for_indices_in_the_data() {
    let months = ["Jan", "Feb", "Mar"];
    let line = panel().line("", Ink::Blue, [(0.0, 5.0), (2.0, 5.0)]);
    let svg = svg(line.x_ticks(|index| months[index].to_owned()));
    assert_eq!(texts(&svg), ["5", "Jan", "Feb", "Mar"]);
}

#[test]
fn a_million_points_make_a_small_file_and_keep_their_spike() {
    let value = |i: u32| if i == 654_321 { 50.0 } else { f64::from(i % 7) };
    let points = (0..1_000_000).map(|i| (f64::from(i), value(i)));
    let line = svg(panel().line("", Ink::Blue, points.clone()));
    let high = heights(blue(&line, "<polyline")[0]).into_iter().filter(|&y| y < 500.0);
    assert_eq!(high.count(), 1);
    assert!(line.len() < 30_000, "{}", line.len());

    let scattered = points.map(|(i, _)| (i * i % 1009.0, i * i % 997.0));
    let band = scattered.clone().map(|(x, y)| (x, y, y + 1.0));
    let cloud = panel().dots("", Ink::Blue, scattered.clone()).dashed("", Ink::Red, scattered);
    assert!(svg(cloud.band("", Ink::Sky, band)).len() < 450_000);
}

#[test]
fn text_stays_text() {
    let text = "<script>\u{1b}";
    let svg = svg(Panel::new(text, text, text).rule(text, Ink::Blue, 0.0));
    assert_eq!(svg.matches("&lt;script&gt;�").count(), 4);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), ..ProptestConfig::default() })]

    #[test]
    fn any_numbers_are_drawn_on_the_sheet(
        points in prop::collection::vec((any_number(), any_number()), 0..6),
        panels in 1..=6,
    ) {
        let xs: Vec<_> = points.iter().map(|&(x, _)| x).collect();
        let panel = panel()
            .line("a", Ink::Blue, points.clone())
            .dots("b", Ink::Red, points.clone())
            .band("c", Ink::Sky, points.iter().map(|&(x, y)| (x, y, -y)))
            .histogram("d", Ink::Green, &xs)
            .rule("e", Ink::Grey, xs.iter().sum());
        let panel = if panels % 2 == 0 { panel.x_ticks(|index| index.to_string()) } else { panel };
        let svg = (0..panels).fold(Figure::new("", ""), |f, _| f.panel(panel.clone())).to_svg();
        prop_assert!(!svg.contains("NaN") && !svg.contains("inf"));
        let sheet = numbers(&svg, "viewBox");
        for element in svg.lines() {
            for point in numbers(element, "points").chunks(2) {
                prop_assert!(point[0] < sheet[2] && point[1] < sheet[3], "{element}");
            }
        }
    }
}

fn any_number() -> impl Strategy<Value = f64> {
    let edges = vec![f64::MIN, f64::MAX, f64::MIN_POSITIVE, 5e-324, 1e-300, 0.0, 1.0];
    prop_oneof![prop::num::f64::ANY, prop::sample::select(edges), -10.0..10.0]
}

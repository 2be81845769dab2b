//! Draws lines and points as SVG. The only code that uses plotters.
//!
//! At the width of a paper's column, the text is 9 points high. Each series has its own marker and
//! dashes as well as its colour, so that it can be told apart in grey.

use std::f64::consts::TAU;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;

use crate::error::{Error, Result};
use crate::input::printable;

const WIDTH: u32 = 420;
const PLOT_HEIGHT: u32 = 290;
const FONT_SIZE: u32 = 19;
const LEGEND_ROW: i32 = 20;
/// The characters of a name that fit in the legend.
const LONGEST_NAME: usize = 42;
/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 0, 0),
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
];
/// Polygons, each as its number of corners, the turn of the first from the top, and the distances of
/// the corners from the middle: a disc, a square, a triangle, a diamond, another triangle, and stars.
const MARKERS: [(u32, f64, [f64; 2]); 7] = [
    (12, 0.0, [4.5, 4.5]),
    (4, 0.125, [5.7, 5.7]),
    (3, 0.0, [6.0, 6.0]),
    (4, 0.0, [6.0, 6.0]),
    (3, 0.5, [6.0, 6.0]),
    (10, 0.0, [7.0, 3.0]),
    (8, 0.125, [7.5, 2.5]),
];
/// The lengths of a dash and of a gap.
const DASHES: [Option<(u32, u32)>; 4] = [None, Some((8, 4)), Some((2, 3)), Some((14, 4))];

type Point = (f64, f64);

pub(super) struct Chart<'a> {
    pub x: Axis<'a>,
    pub y: Axis<'a>,
    /// Each with its name. One that is empty keeps its style from the others, and is not shown.
    pub series: Vec<(&'a str, Series)>,
}

/// Its ticks are at whole numbers. A logarithmic axis is given logarithms, and labels them.
#[derive(Clone, Copy)]
pub(super) struct Axis<'a> {
    pub name: &'a str,
    pub label: fn(f64) -> String,
    pub starts_at_zero: bool,
}

#[derive(Default)]
pub(super) struct Series {
    pub line: Vec<Point>,
    pub dots: Vec<Point>,
    /// Lower bounds, drawn as hollow markers.
    pub bounds: Vec<Point>,
}

impl Series {
    fn points(&self) -> impl Iterator<Item = &Point> + Clone {
        self.line.iter().chain(&self.dots).chain(&self.bounds)
    }
}

impl Axis<'_> {
    /// The range that holds the values, and at most how many ticks keep to whole numbers.
    fn fit(&self, values: impl Iterator<Item = f64> + Clone) -> (Range<f64>, usize) {
        let least = values.clone().reduce(f64::min).filter(|_| !self.starts_at_zero);
        let (least, most) = (least.unwrap_or(0.0).floor(), values.reduce(f64::max).unwrap_or(0.0));
        let span = (most.ceil() - least).max(1.0);
        (least - span * 0.04..least + span * 1.04, (span as usize + 1).min(9))
    }
}

/// How the series at some place is drawn, in pixels.
struct Style<'a, 'b>(usize, &'a DrawingArea<SVGBackend<'b>, Shift>);

type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

impl Style<'_, '_> {
    fn colour(&self) -> RGBColor {
        COLOURS[self.0 % COLOURS.len()]
    }

    fn line(&self, points: Vec<(i32, i32)>) -> Drawn {
        let stroke = self.colour().stroke_width(2);
        match DASHES[self.0 % DASHES.len()] {
            None => self.1.draw(&PathElement::new(points, stroke)),
            Some((dash, gap)) => self.1.draw(&DashedPathElement::new(points, dash, gap, stroke)),
        }
    }

    fn marker(&self, (x, y): (i32, i32), is_hollow: bool) -> Drawn {
        let (corners, turn, radii) = MARKERS[self.0 % MARKERS.len()];
        let corner = |place: u32| {
            let (sine, cosine) = ((turn + f64::from(place) / f64::from(corners)) * TAU).sin_cos();
            let radius = radii[place as usize % 2];
            (x + (radius * sine).round() as i32, y - (radius * cosine).round() as i32)
        };
        let outline: Vec<_> = (0..=corners).map(corner).collect();
        let fill = if is_hollow { WHITE } else { self.colour() };
        self.1.draw(&Polygon::new(outline.clone(), fill))?;
        self.1.draw(&PathElement::new(outline, self.colour()))
    }
}

/// A name that fits the legend. Specs often differ only at one end, so it keeps both.
fn shortened(name: &str) -> String {
    let mut name: Vec<char> = printable(name).chars().collect();
    if name.len() > LONGEST_NAME {
        name.splice(LONGEST_NAME / 2..=name.len() - LONGEST_NAME / 2, ['…']);
    }
    name.into_iter().collect()
}

impl Chart<'_> {
    pub(super) fn svg(&self) -> Result<String> {
        let mut svg = String::new();
        self.draw(&mut svg).map_err(|why| Error::Fault(format!("cannot draw a plot: {why}")))?;
        Ok(svg)
    }

    fn draw(&self, svg: &mut String) -> Drawn {
        let shown = self.series.iter().enumerate().filter(|(_, it)| it.1.points().next().is_some());
        let height = PLOT_HEIGHT + LEGEND_ROW as u32 * shown.clone().count() as u32 + 6;
        let page = SVGBackend::with_string(svg, (WIDTH, height)).into_drawing_area();
        page.fill(&WHITE)?;
        let points = self.series.iter().flat_map(|(_, series)| series.points());
        let (x_range, x_ticks) = self.x.fit(points.clone().map(|point| point.0));
        let (y_range, y_ticks) = self.y.fit(points.map(|point| point.1));
        let font = ("sans-serif", FONT_SIZE).into_font();
        let top = page.split_vertically(PLOT_HEIGHT).0;
        let mut chart = ChartBuilder::on(&top)
            .margin(8)
            .margin_right(20)
            .x_label_area_size(46)
            .y_label_area_size(66)
            .build_cartesian_2d(x_range, y_range)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .label_style(font.clone())
            .x_desc(self.x.name)
            .y_desc(self.y.name)
            .x_labels(x_ticks)
            .y_labels(y_ticks)
            .x_label_formatter(&|&x| (self.x.label)(x))
            .y_label_formatter(&|&y| (self.y.label)(y))
            .draw()?;
        let pixels = |points: &[Point]| points.iter().map(|it| chart.backend_coord(it)).collect();
        for (row, (place, (name, series))) in (0..).zip(shown) {
            let (style, y) = (Style(place, &page), PLOT_HEIGHT as i32 + 10 + row * LEGEND_ROW);
            if !series.line.is_empty() {
                style.line(pixels(&series.line))?;
                style.line(vec![(10, y), (58, y)])?;
            }
            for (points, is_hollow) in [(&series.dots, false), (&series.bounds, true)] {
                pixels(points).into_iter().try_for_each(|at| style.marker(at, is_hollow))?;
            }
            style.marker((34, y), false)?;
            page.draw(&Text::new(shortened(name), (66, y - 6), font.clone()))?;
        }
        page.present()
    }
}

//! Draws lines and points as SVG. The only code that uses plotters.

use std::ops::Range;

use plotters::prelude::*;

use crate::error::{Error, Result};
use crate::input::printable;

const WIDTH: u32 = 640;
const PLOT_HEIGHT: u32 = 380;
const LEGEND_ROW: i32 = 20;
/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(213, 94, 0),
    RGBColor(0, 0, 0),
];

pub(super) struct Chart<'a> {
    pub title: &'a str,
    pub x: Axis<'a>,
    pub y: Axis<'a>,
    pub series: Vec<Series<'a>>,
}

/// Its ticks are at whole numbers. A logarithmic axis is given logarithms, and labels them.
pub(super) struct Axis<'a> {
    pub name: &'a str,
    pub label: fn(f64) -> String,
    pub starts_at_zero: bool,
}

#[derive(Default)]
pub(super) struct Series<'a> {
    pub name: &'a str,
    pub line: Vec<(f64, f64)>,
    pub dots: Vec<(f64, f64)>,
    /// Lower bounds, drawn as triangles that point up.
    pub bounds: Vec<(f64, f64)>,
}

impl Axis<'_> {
    /// The range that holds the values, and at most how many ticks keep to whole numbers.
    fn fit(&self, values: impl Iterator<Item = f64> + Clone) -> (Range<f64>, usize) {
        let least = values.clone().reduce(f64::min).filter(|_| !self.starts_at_zero);
        let (least, most) = (least.unwrap_or(0.0).floor(), values.reduce(f64::max).unwrap_or(0.0));
        let span = (most.ceil() - least).max(1.0);
        (least - span * 0.03..least + span * 1.03, (span as usize + 1).min(12))
    }
}

impl Chart<'_> {
    pub(super) fn svg(&self) -> Result<String> {
        let mut svg = String::new();
        self.draw(&mut svg).map_err(|why| Error::Fault(format!("cannot draw a plot: {why}")))?;
        Ok(svg)
    }

    fn draw(&self, svg: &mut String) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
        let legend_height = LEGEND_ROW as u32 * self.series.len().div_ceil(2) as u32 + 10;
        let page =
            SVGBackend::with_string(svg, (WIDTH, PLOT_HEIGHT + legend_height)).into_drawing_area();
        page.fill(&WHITE)?;
        let (top, legend) = page.split_vertically(PLOT_HEIGHT);
        let points = self.series.iter().flat_map(|s| s.line.iter().chain(&s.dots).chain(&s.bounds));
        let (x_range, x_ticks) = self.x.fit(points.clone().map(|point| point.0));
        let (y_range, y_ticks) = self.y.fit(points.map(|point| point.1));
        let font = |size| ("sans-serif", size).into_font();
        let mut chart = ChartBuilder::on(&top)
            .caption(self.title, font(20))
            .margin(10)
            .margin_right(25)
            .x_label_area_size(45)
            .y_label_area_size(70)
            .build_cartesian_2d(x_range, y_range)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.08))
            .label_style(font(15))
            .x_desc(self.x.name)
            .y_desc(self.y.name)
            .x_labels(x_ticks)
            .y_labels(y_ticks)
            .x_label_formatter(&|&x| (self.x.label)(x))
            .y_label_formatter(&|&y| (self.y.label)(y))
            .draw()?;
        for ((place, series), colour) in (0..).zip(&self.series).zip(COLOURS.iter().cycle()) {
            let (solid, radius) = (colour.filled(), if series.line.is_empty() { 6 } else { 3 });
            chart.draw_series(LineSeries::new(series.line.clone(), colour.stroke_width(2)))?;
            chart.draw_series(series.dots.iter().map(|&at| Circle::new(at, radius, solid)))?;
            chart.draw_series(series.bounds.iter().map(|&at| TriangleMarker::new(at, 7, solid)))?;
            let (x, y) = (80 + place % 2 * 270, 10 + place / 2 * LEGEND_ROW);
            let name: String = printable(series.name).chars().take(38).collect();
            legend.draw(&Circle::new((x, y), 5, solid))?;
            legend.draw(&Text::new(name, (x + 12, y - 5), font(15)))?;
        }
        page.present()
    }
}

//! HTML that reads well with no script and no style sheet, as a build server shows it.

use super::document::{Part, prefix, prose};
use crate::base::printable;
use crate::present::sheet::Sheet;

pub fn escape(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

pub fn sheet(sheet: &Sheet) -> String {
    let cell = |tag: &str, text: &str, is_figure: bool| {
        format!(
            "<{tag} align=\"{}\">{}</{tag}>",
            if is_figure { "right" } else { "left" },
            escape(text)
        )
    };
    let labels: String =
        sheet.headings.iter().map(|(label, is_figure)| cell("th", label, *is_figure)).collect();
    let bar_label = if sheet.bars.is_empty() { "" } else { "<td></td>" };
    let mut html = format!(
        "<table cellpadding=\"4\">\n<thead><tr>{labels}{bar_label}</tr></thead>\n<tbody>\n"
    );
    for (index, row) in sheet.rows.iter().enumerate() {
        let cells: String = row
            .iter()
            .zip(&sheet.headings)
            .map(|(text, (_, is_figure))| cell("td", text, *is_figure))
            .collect();
        let bar = sheet.bars.get(index).map_or(String::new(), |(_, _, share)| {
            let (width, colour) = ((share.abs() * 160.0).ceil(), if *share < 0.0 { "#d55e00" } else { "#0072b2" });
            format!("<td><svg width=\"160\" height=\"10\" aria-hidden=\"true\"><rect width=\"{width}\" height=\"10\" fill=\"{colour}\"/></svg></td>")
        });
        html += &format!("<tr>{cells}{bar}</tr>\n");
    }
    format!(
        "{html}</tbody>\n</table>\n{}",
        sheet.footer.as_deref().map_or(String::new(), paragraph)
    )
}

pub fn paragraph(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("<p>{}</p>\n", prose(text, escape)) }
}

pub fn render(parts: &[Part]) -> String {
    let render_part = |part: &Part| match part {
        Part::Title(text) => format!("<h1>{}</h1>\n", escape(text)),
        Part::Line(text) => paragraph(text),
        Part::List(title, items) => {
            let items = items.iter().map(|(severity, text)| {
                format!("<li><b>{}</b>{}</li>\n", prefix(*severity), prose(text, escape))
            });
            format!("<h2>{title}</h2>\n<ul>\n{}</ul>\n", items.collect::<String>())
        }
        Part::Sheet(table) => format!(
            "<h2>{}</h2>\n{}{}",
            escape(&table.title),
            paragraph(&table.about),
            sheet(table)
        ),
        Part::Picture(svg) => {
            format!(
                "<div role=\"img\" aria-label=\"Charts of the trace; the tables below hold their figures\">{svg}</div>\n"
            )
        }
    };
    parts.iter().map(render_part).collect()
}

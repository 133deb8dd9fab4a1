//! MediaWiki markup.

use super::document::{Part, prefix, prose};
use crate::base::printable;
use crate::present::sheet::Sheet;

fn escape(text: &str) -> String {
    let escape_character = |character: char| match "&<>[]{}|'~=_!*#:;".contains(character) {
        true => format!("&#{};", character as u32),
        false => character.to_string(),
    };
    printable(text).chars().map(escape_character).collect()
}

pub fn sheet(sheet: &Sheet) -> String {
    let labels: Vec<String> = sheet.headings.iter().map(|(label, _)| escape(label)).collect();
    let mut text = format!(
        "{{| class=\"wikitable\"\n|+ {}\n! {}\n",
        escape(&sheet.title),
        labels.join(" !! ")
    );
    for row in &sheet.rows {
        let align = |is_figure| if is_figure { "style=\"text-align:right\" | " } else { "" };
        let cells = row
            .iter()
            .zip(&sheet.headings)
            .map(|(cell, (_, is_figure))| format!("{}{}", align(*is_figure), escape(cell)));
        text += &format!("|-\n| {}\n", cells.collect::<Vec<_>>().join(" || "));
    }
    format!(
        "{text}|}}\n{}",
        sheet.footer.as_ref().map_or(String::new(), |footer| format!("{footer}\n"))
    )
}

pub fn render(parts: &[Part]) -> String {
    let render_part = |part: &Part| match part {
        Part::Title(text) => format!("== {} ==\n", escape(text)),
        // A line that starts with a space would be preformatted.
        Part::Line(text) => format!("{}\n\n", escape(text.trim_start())),
        Part::List(title, items) => {
            let items = items.iter().map(|(severity, text)| {
                format!("* {}{}\n", prefix(*severity), prose(text, escape))
            });
            format!("=== {title} ===\n{}\n", items.collect::<String>())
        }
        Part::Sheet(table) => sheet(table) + "\n",
        Part::Picture(_) => String::new(),
    };
    parts.iter().map(render_part).collect()
}

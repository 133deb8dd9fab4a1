//! Markdown that GitHub, GitLab and MkDocs read alike.

use super::document::{Part, prefix, prose};
use crate::base::printable;
use crate::present::sheet::Sheet;

/// Entities where some dialect has no backslash escape, or would make a link, mention or formula of
/// it.
fn escape(text: &str) -> String {
    let escape_character = |character| match character {
        '\\' | '`' | '*' | '_' | '[' | ']' | '#' => format!("\\{character}"),
        '&' | '<' | '>' | '|' | '~' | '$' | '@' | '{' => format!("&#{};", character as u32),
        _ => character.to_string(),
    };
    printable(text)
        .chars()
        .map(escape_character)
        .collect::<String>()
        .replace("://", "&#58;//")
        .replace("www.", "www&#46;")
}

pub fn sheet(sheet: &Sheet) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let mut text = line(sheet.headings.iter().map(|(label, _)| escape(label)).collect());
    text += &line(
        sheet
            .headings
            .iter()
            .map(|(_, is_figure)| if *is_figure { "---:" } else { "---" }.to_owned())
            .collect(),
    );
    text.extend(sheet.rows.iter().map(|row| line(row.iter().map(|cell| escape(cell)).collect())));
    text.extend(sheet.footer.iter().map(|footer| format!("\n{footer}\n")));
    text
}

pub fn render(parts: &[Part]) -> String {
    let render_part = |part: &Part| match part {
        Part::Title(text) => format!("# {}\n\n", escape(text)),
        Part::Line(text) => format!("{}\n\n", escape(text)),
        Part::List(title, items) => {
            let items = items.iter().map(|(severity, text)| {
                format!("- {}{}\n", prefix(*severity), prose(text, escape))
            });
            format!("## {title}\n\n{}\n", items.collect::<String>())
        }
        Part::Sheet(table) => format!("## {}\n\n{}\n", escape(&table.title), sheet(table)),
        Part::Picture(_) => String::new(),
    };
    parts.iter().map(render_part).collect()
}

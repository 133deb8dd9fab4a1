//! Fits names and sentences into a width, and keeps what tells names apart.

use super::drawing::Font;
use crate::base::shorten;

/// Each name in at most `room` characters. One that would be cut within the start that it shares
/// with another loses that start, not its end.
pub fn fit_names<'a>(names: impl Iterator<Item = &'a str>, room: usize) -> Vec<String> {
    let names: Vec<&str> = names.collect();
    let mut sorted = names.clone();
    sorted.sort_unstable();
    sorted.dedup();
    let fit = |name: &&str| {
        let place = sorted.partition_point(|other| other < name);
        let neighbours = [place.wrapping_sub(1), place + 1].map(|index| sorted.get(index));
        let in_common =
            |other: &&str| name.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
        let shared = neighbours.into_iter().flatten().map(in_common).max().unwrap_or(0);
        let length = name.chars().count();
        if length <= room || shared < room / 2 {
            return shorten(name, room).into_owned();
        }
        // A few shared characters lead into the part that differs.
        let skipped = (length + 1 - room.max(1)).min(shared - room / 4);
        let rest: String = name.chars().skip(skipped).collect();
        format!("…{}", shorten(&rest, room.saturating_sub(1)))
    };
    names.iter().map(fit).collect()
}

/// Breaks at spaces, and within a word only if that is wider than a line.
pub fn wrap(text: &str, font: Font, width: i32) -> Vec<String> {
    let (mut lines, mut line) = (Vec::new(), String::new());
    for word in text.split_inclusive(' ') {
        if !line.is_empty() && font.width(&line) + font.width(word.trim_end()) > width {
            lines.push(std::mem::take(&mut line));
        }
        for character in word.chars() {
            if character != ' ' && font.width(&line) + font.size > width + font.size / 2 {
                lines.push(std::mem::take(&mut line));
            }
            line.push(character);
        }
    }
    lines.push(line);
    lines
}

#[cfg(test)]
mod tests;

//! Text for Markdown tables.

/// Keeps a name as text, and within its cell.
pub fn escape(name: &str) -> String {
    name.chars()
        .map(|letter| match letter {
            _ if letter.is_control() => " ".into(),
            _ if letter.is_ascii_punctuation() && letter != '-' => format!("\\{letter}"),
            _ => letter.to_string(),
        })
        .collect()
}

//! Text as it is shown.

/// `text` with control characters escaped, so that what a file holds cannot drive the terminal.
pub fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        // Direction marks would reorder the report's own words, and XML cannot hold the last two.
        if character.is_control() && character != '\t'
            || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
        {
            out.extend(character.escape_default());
        } else {
            out.push(character);
        }
    }
    out
}

/// The same for a line of source, whose tabs would not line up with what is written under it.
pub fn printable_source(text: &str) -> String {
    printable(text).replace('\t', "    ")
}

/// How many columns the start of a line takes in an editor, with a tab stop at every eighth.
pub fn width_with_tabs(text: &str) -> usize {
    const TAB_WIDTH: usize = 8;
    text.chars().fold(0, |width: usize, character| match character {
        '\t' => (width + 1).next_multiple_of(TAB_WIDTH),
        _ => width + 1,
    })
}

//! Keeps text from being read as an instruction by a terminal, a spreadsheet or Markdown.

/// One line without control characters, which terminals obey and XML forbids.
pub(crate) fn line(text: &str) -> String {
    let printable = |c: char| match c {
        '\t' | '\n' | '\r' => ' ',
        // The first two ranges reorder the text around them; XML forbids the third.
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}'..='\u{ffff}' => '�',
        c if c.is_control() => '�',
        c => c,
    };
    text.chars().map(printable).collect()
}

/// As [`line()`], but keeping the line breaks.
pub(crate) fn lines(text: &str) -> String {
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

/// A CSV field that a spreadsheet will not evaluate.
pub(crate) fn csv(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@'])
        && !text.trim().parse().is_ok_and(f64::is_finite);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

/// Markdown that reads as `text` inside a heading, a table cell or emphasis.
pub(crate) fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    // Emphasis cannot open or close beside a space, and indentation would start a code block.
    for c in line(text).trim().chars() {
        if r"\`*_[]<>|~&#$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// As [`markdown`], at the start of a line, where `-`, `+` or `1.` would begin a list or a rule.
pub(crate) fn markdown_paragraph(text: &str) -> String {
    let mut escaped = markdown(text);
    let digits = escaped.bytes().take_while(u8::is_ascii_digit).count();
    let first_word = escaped.split(' ').next().unwrap_or_default();
    if escaped.starts_with(['-', '+']) || matches!(&first_word[digits..], "." | ")") {
        escaped.insert(digits, '\\');
    }
    escaped
}

/// A Markdown code block, whose fence is longer than any inside it.
pub(crate) fn markdown_code(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{}\n{fence}", lines(text))
}

/// A file's path as the target of a Markdown link.
pub(crate) fn markdown_path(path: &str) -> String {
    let encode = |c: char| match c {
        '/' | '.' | '-' | '_' => c.to_string(),
        c if c.is_ascii() && !c.is_alphanumeric() => format!("%{:02X}", u32::from(c)),
        c => c.to_string(),
    };
    path.chars().map(encode).collect()
}

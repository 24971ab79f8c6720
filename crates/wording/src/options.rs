//! Options as a caller of the library writes them.

/// The words that messages give as an option's value. Any other word after an option is prose.
const VALUES: [&str; 9] = ["none", "all", "point", "comma", "dmy", "mdy", "deep", "1", "2"];

/// `message` with `--date-order` as `date_order=`, and `--time none` as `time="none"`.
pub fn with_keywords(message: &str) -> String {
    let (mut spelled, mut rest) = (String::new(), message);
    while let Some(first) = rest.chars().next() {
        let starts_word = !spelled.ends_with(|c: char| c != ' ' && c != '(');
        if let Some((keyword, after)) = option(rest).filter(|_| starts_word) {
            spelled += &keyword;
            rest = after;
        } else {
            let (kept, after) = rest.split_at(quotation(rest).unwrap_or(first.len_utf8()));
            spelled += kept;
            rest = after;
        }
    }
    spelled
}

/// The option that `text` starts with, as a keyword, and what follows it.
fn option(text: &str) -> Option<(String, &str)> {
    let (name, rest) = word(text.strip_prefix("--")?);
    let keyword = name.starts_with(char::is_lowercase).then(|| name.replace('-', "_"))?;
    Some(match rest.strip_prefix(' ').map(word).filter(|(value, _)| VALUES.contains(value)) {
        Some((value, rest)) => (format!("{keyword}={value:?}"), rest),
        None => (keyword + "=", rest),
    })
}

fn word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '-').unwrap_or(text.len()))
}

/// The length of the text in quotes or backticks that `text` starts with.
fn quotation(text: &str) -> Option<usize> {
    let mark = text.chars().next().filter(|first| ['"', '`'].contains(first))?;
    let mut is_escaped = false;
    let closes = |c: char| {
        let closes = c == mark && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        closes
    };
    text[1..].find(closes).map(|end| end + 2)
}

#[test]
fn options_are_respelled_and_users_text_is_not() {
    let cases = [
        ("give --date-order dmy or --sheet one of", r#"give date_order="dmy" or sheet= one of"#),
        (r#"--id "a\" --b" is `--c` (--id none)"#, r#"id= "a\" --b" is `--c` (id="none")"#),
        ("a--b, -- and --5 é \"", "a--b, -- and --5 é \""),
    ];
    for (shell, library) in cases {
        assert_eq!(with_keywords(shell), library);
    }
}

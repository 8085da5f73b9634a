//! Counting the words and signs in a template's tags. MiniJinja recurses once for each in a chain
//! such as `1 + 1 + …`, and sets no bound on that itself.

/// Where the template has its first token beyond `most`. A quoted text is one token.
pub fn token_beyond(template: &str, most: usize) -> Option<usize> {
    let mut tokens = 0;
    let mut rest = template;
    while let Some((_, opened)) = rest.split_once('{') {
        rest = match opened.as_bytes().first() {
            Some(b'{' | b'%') => &opened[1..],
            Some(b'#') => {
                rest = opened[1..].split_once("#}")?.1;
                continue;
            }
            _ => {
                rest = opened;
                continue;
            }
        };
        let is_raw = rest.trim_start_matches(['-', '+']).trim_start().starts_with("raw");
        if is_raw && opened.starts_with('%') {
            rest = rest.split_once("endraw")?.1;
            continue;
        }
        // The `}}` of a map within a map does not end the tag.
        let mut braces = 0_usize;
        loop {
            rest = rest.trim_start();
            if braces == 0 && (rest.starts_with("}}") || rest.starts_with("%}")) {
                break;
            }
            let first = rest.chars().next()?;
            tokens += 1;
            if tokens > most {
                return Some(template.len() - rest.len());
            }
            match first {
                '{' => braces += 1,
                '}' => braces = braces.saturating_sub(1),
                _ => {}
            }
            rest = &rest[token_length(first, rest)..];
        }
    }
    None
}

/// The bytes of the token that `text` starts with.
fn token_length(first: char, text: &str) -> usize {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    if is_word(first) {
        return text.find(|c| !is_word(c)).unwrap_or(text.len());
    } else if !matches!(first, '"' | '\'') {
        return first.len_utf8();
    }
    let mut is_escaped = false;
    for (at, c) in text.char_indices().skip(1) {
        if c == first && !is_escaped {
            return at + 1;
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::token_beyond;

    #[test]
    fn only_what_is_in_tags_counts() {
        for (template, tokens) in [
            ("a { b: c } {{ car.title }} é + 1 {% if x %}", 5),
            (r#"{{ "a }} \" b" ~ 'é\\' ~ c }}"#, 5),
            ("{{ {a: {b: 1}} ~ c }}", 11),
            ("{# it's {{ a #}{{ b }}", 1),
            ("{%- raw %}{{ it's {# {% endraw %}{{ b }}", 1),
            ("{{ a + ", 2),
        ] {
            assert_eq!(token_beyond(template, tokens), None, "{template}");
            assert!(token_beyond(template, tokens - 1).is_some(), "{template}");
        }
    }
}

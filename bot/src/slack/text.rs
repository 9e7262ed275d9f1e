//! Between Slack's markup and what a person typed.

use std::sync::LazyLock;

use regex::{Captures, Regex};

static MARKUP: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<([^<>|]*)(?:\|([^<>]*))?>").expect("the pattern is valid"));
static EMOJI: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r":([a-z0-9_+-]+):(?::skin-tone-\d:)?").expect("the pattern is valid"));

/// A message's text. Mentions of people are dropped, since they are only ids.
pub(super) fn from_message(text: &str) -> String {
    let plain =
        MARKUP.replace_all(text, |markup: &Captures| match (markup[1].split_at_checked(1), markup.get(2)) {
            (_, Some(label)) => label.as_str().to_owned(),
            (Some(("!", group)), _) => format!("@{group}"),
            (Some(("@" | "#", _)), _) => String::new(),
            _ => markup[1].to_owned(),
        });
    from_command(&plain)
}

/// A command's text has no markup, and may or may not have entities.
pub(super) fn from_command(text: &str) -> String {
    from_form(&text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"))
}

/// Slack turns emoji into their names even in a form.
pub(super) fn from_form(text: &str) -> String {
    let emoji = |name: &Captures| {
        emojis::get_by_shortcode(&name[1]).map_or_else(|| name[0].to_owned(), ToString::to_string)
    };
    EMOJI.replace_all(text.trim(), emoji).into_owned()
}

/// For the one field that Slack always parses, a message's `text`.
pub(super) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn markup_becomes_what_was_on_the_screen() {
        let sent = "<@U123> <!here> Tom &amp; Jerry :heart: :+1::skin-tone-2: at 10:30:45 <https://example.com|this>";
        assert_eq!(from_message(sent), "@here Tom & Jerry ❤️ 👍 at 10:30:45 this");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn escaped_text_comes_back_as_typed(typed in "(<!channel>|&lt;|&amp;|[<>&@|;%'\\\\a-c가 ]){0,20}") {
            prop_assert!(!escape(&typed).contains(['<', '>']));
            prop_assert_eq!(from_message(&escape(&typed)), typed.trim());
        }
    }
}

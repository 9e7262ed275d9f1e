//! Every language says everything, and says it the studio's way.

use std::collections::BTreeMap;

use fluent_syntax::ast::Entry;
use pipeline::say;
use pipeline::words::Language;

/// Each message's id, with how many other ways there are to say it.
fn messages(language: Language) -> BTreeMap<&'static str, usize> {
    let entries = fluent_syntax::parser::parse(language.source()).unwrap().body.into_iter();
    entries
        .filter_map(|entry| {
            if let Entry::Message(it) = entry { Some((it.id.name, it.attributes.len())) } else { None }
        })
        .collect()
}

#[test]
fn no_translation_is_missing() {
    assert_eq!(messages(Language::English), messages(Language::Korean));
}

#[test]
fn messages_are_short_and_ask_one_thing_at_most() {
    for (language, id) in Language::ALL
        .into_iter()
        .flat_map(|language| messages(language).into_keys().map(move |id| (language, id)))
    {
        let said = say!(
            language,
            id,
            name = "Mochi",
            title = "A nap",
            count = 2,
            what = "x",
            photos = "x",
            clips = "x",
            idea = "x",
            kind = "cat",
            value = "x",
            number = 1,
            seconds = 1,
            words = "x",
            checks = "x",
            month = "m1",
            year = "2021",
            rank = 1
        );
        assert!(
            said.chars().count() <= 140 && said.matches('?').count() <= 1 && !said.contains('{'),
            "{id}: {said}"
        );
    }
}

#[test]
fn korean_particles_follow_the_name() {
    let greeting = |name: &str| say!(Language::Korean, "greeting", name = name);
    assert_eq!([greeting("모찌"), greeting("콩")], ["모찌를 소개합니다", "콩을 소개합니다"]);
}

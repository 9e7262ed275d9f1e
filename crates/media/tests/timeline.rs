//! Properties of the timeline's format and arithmetic.

use media::timeline::{Cut, FPS, Timeline, VERSION};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn timeline() -> impl Strategy<Value = Timeline> {
    let cut = (0.1..9.0, prop::option::of("[ -~가-힣]{0,20}"));
    let cut =
        cut.prop_map(|(seconds, caption)| Cut { source: "a.jpg".into(), seconds, caption, ..Cut::default() });
    prop::collection::vec(cut, 1..30).prop_map(|cuts| Timeline {
        version: VERSION,
        cuts,
        ..Timeline::default()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(64) })]

    #[test]
    fn cuts_tile_the_whole_length_without_drift(timeline in timeline()) {
        let (spans, seconds) = (timeline.spans(), timeline.cuts.iter().map(|cut| cut.seconds).sum::<f64>());
        prop_assert!(spans.windows(2).all(|pair| pair[0].end() == pair[1].first) && spans.iter().all(|span| span.frames > 0));
        prop_assert!((f64::from(timeline.frames()) - seconds * f64::from(FPS)).abs() <= 0.5 + 1e-9);
    }

    #[test]
    fn it_reads_back_what_it_wrote_and_refuses_any_part_of_that(timeline in timeline(), kept in 0.0..1.0) {
        let json = serde_json::to_string(&timeline)?;
        prop_assert_eq!(Timeline::parse(&json), Ok(timeline));
        let part = &json[..json.floor_char_boundary((json.len() as f64 * kept) as usize)];
        prop_assert!(Timeline::parse(part).is_err());
    }
}

//! `kinreel check` catches each defect, and only that one.

use crate::support::Studio;

const PICTURE: &str = "-f lavfi -i testsrc2=s=270x480:r=30:d=5";
const TONE: &str = "-f lavfi -i sine=d=5";
const ENCODE: &str = "-preset ultrafast -pix_fmt yuv420p -movflags +faststart";

fn failed(studio: &Studio, video: &str) -> Vec<String> {
    let (code, checks) = studio.try_json(&["check", video]);
    let failed = checks.as_array().unwrap().iter().filter(|check| check["passed"] == false);
    let failed: Vec<String> = failed.map(|check| check["check"].as_str().unwrap().to_owned()).collect();
    assert_eq!(code, i32::from(!failed.is_empty()));
    failed
}

#[test]
fn each_defect_fails_its_own_check() {
    let studio = Studio::new();
    for (expected, options) in [
        (&[][..], "-s 1080x1920"),
        (&["size"], ""),
        (&["size"], "-s 1080x1920 -r 25"),
        (&["length"], "-s 1080x1920 -t 1"),
        (&["black"], "-s 1080x1920 -vf drawbox=c=black:t=fill:enable=between(t\\,1\\,2.5)"),
        (&["frozen"], "-s 1080x1920 -vf trim=0:1,tpad=stop_mode=clone:stop_duration=4"),
        (&["audible"], "-s 1080x1920 -af volume=0"),
        (&["audible"], "-s 1080x1920 -af volume=0:enable=gt(t\\,1)"),
        (&["audible"], "-s 1080x1920 -an"),
    ] {
        studio.ffmpeg(&format!("{PICTURE} {TONE} {options} {ENCODE} video.mp4"));
        assert_eq!(failed(&studio, "video.mp4"), expected, "{options}");
    }
}

#[test]
fn broken_files_and_copies_fail() {
    let studio = Studio::new();
    studio.ffmpeg(&format!("{PICTURE} {TONE} -s 1080x1920 {ENCODE} input.mp4"));
    let bytes = std::fs::read(studio.path("input.mp4")).unwrap();
    studio.write("truncated.mp4", &bytes[..bytes.len() * 4 / 5]);
    assert!(failed(&studio, "truncated.mp4").contains(&"decodes".to_owned()));
    studio.write("text.mp4", "not a video");
    assert_eq!(failed(&studio, "text.mp4").len(), 7);

    studio.json(&["import", "input.mp4"]);
    studio.ffmpeg(&format!("-i input.mp4 -crf 30 {ENCODE} again.mp4"));
    assert_eq!([failed(&studio, "input.mp4"), failed(&studio, "again.mp4")], [["original"], ["original"]]);

    for seed in 1..=2 {
        studio.write(&format!("in/{seed}.jpg"), crate::support::files::photo(seed));
    }
    studio.json(&["make", "--with", "in", "-o", "episode.mp4"]);
    studio.ffmpeg("-i episode.mp4 -c copy -metadata title=other remuxed.mp4");
    assert_eq!([failed(&studio, "episode.mp4"), failed(&studio, "remuxed.mp4")], [vec![], vec!["original"]]);
}

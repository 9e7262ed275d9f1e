//! Every ordinary file imports with its facts, and renders upright, whole and in the right colours.

use image::metadata::Orientation;
use image::{DynamicImage, Rgb, RgbImage};
use serde_json::{Value, json};

use crate::support::{Studio, files, manifest, real};

const QUARTERS: [[u8; 3]; 4] = [[200, 60, 50], [70, 160, 80], [60, 90, 190], [220, 200, 90]];

/// Upright, it is 9:16 with a colour in each quarter.
fn quartered() -> RgbImage {
    RgbImage::from_fn(360, 640, |x, y| Rgb(QUARTERS[(y / 320 * 2 + x / 180) as usize]))
}

/// One frame of each source, shown whole.
fn shown(studio: &Studio, sources: &[String]) -> Vec<RgbImage> {
    let cuts: Vec<Value> = sources
        .iter()
        .map(|source| json!({"source": source, "seconds": 0.1, "framing": "fit", "move": "still"}))
        .collect();
    studio.write("edit.json", json!({"version": 1, "cuts": cuts}).to_string());
    studio.json(&["render", "edit.json", "-o", "out.mp4"]);
    studio.frames("out.mp4", 0.0, sources.len() * 3).into_iter().step_by(3).collect()
}

fn assert_quartered(studio: &Studio, sources: &[String]) {
    studio.json(&[&["import"], &sources.iter().map(String::as_str).collect::<Vec<_>>()[..]].concat());
    for (source, frame) in sources.iter().zip(shown(studio, sources)) {
        let item = studio.item(source);
        assert!(
            (item["width"].as_f64().unwrap() / item["height"].as_f64().unwrap() - 0.5625).abs() < 0.01,
            "{item}"
        );
        for ((x, y), colour) in [(27, 48), (81, 48), (27, 144), (81, 144)].into_iter().zip(QUARTERS) {
            files::assert_near(*frame.get_pixel(x, y), colour, source);
        }
    }
}

#[test]
fn photos_of_every_orientation_and_kind_look_the_same() {
    let (studio, mut sources) = (Studio::new(), Vec::new());
    let mut add = |name: &str, bytes: &[u8]| {
        studio.write(name, bytes);
        sources.push(name.to_owned());
    };
    for orientation in 1..=8 {
        let mut stored = DynamicImage::from(quartered());
        // Each orientation undoes itself, except for the two quarter turns.
        stored.apply_orientation(
            Orientation::from_exif([1, 2, 3, 4, 5, 8, 7, 6][orientation as usize - 1]).unwrap(),
        );
        add(
            &format!("{orientation}.jpg"),
            &files::with_exif(&files::jpeg(&stored.into_rgb8()), orientation, "2021:03:04 10:00:00"),
        );
    }
    let plain = files::jpeg(&quartered());
    add("broken-exif.jpg", &files::with_segment(&plain, 0xE1, b"Exif\0\0MM\0\x2a\xff\xff\xff\xff junk"));
    add("really-a-jpeg.mov", &plain);

    let mut progressive = turbojpeg::Transform::default();
    progressive.progressive = true;
    add("progressive.jpg", &turbojpeg::transform(&progressive, &plain).unwrap());
    let inks: Vec<u8> =
        quartered().pixels().flat_map(|Rgb([red, green, blue])| [*red, *green, *blue, 255]).collect();
    let cmyk = turbojpeg::Image {
        pixels: &inks[..],
        width: 360,
        pitch: 360 * 4,
        height: 640,
        format: turbojpeg::PixelFormat::CMYK,
    };
    add("cmyk.jpg", &turbojpeg::compress(cmyk, 95, turbojpeg::Subsamp::None).unwrap());

    let (p3, mut wide) = (moxcms::ColorProfile::new_display_p3(), quartered());
    let to_p3 = moxcms::ColorProfile::new_srgb().create_transform_8bit(
        moxcms::Layout::Rgb,
        &p3,
        moxcms::Layout::Rgb,
        Default::default(),
    );
    to_p3.unwrap().transform(&quartered(), &mut wide).unwrap();
    assert!(wide.get_pixel(200, 0).0[0].abs_diff(QUARTERS[1][0]) > 20, "ignoring the profile would show");
    add(
        "p3.jpg",
        &files::with_segment(
            &files::jpeg(&wide),
            0xE2,
            &[b"ICC_PROFILE\0\x01\x01", &p3.encode().unwrap()[..]].concat(),
        ),
    );

    for name in ["picture.png", "picture.gif", "picture.webp"] {
        quartered().save(studio.path(name)).unwrap();
        sources.push(name.into());
    }
    studio.ffmpeg("-i picture.png -vf scale=5184:9216:flags=neighbor 48-megapixels.jpg");
    sources.push("48-megapixels.jpg".into());
    assert_quartered(&studio, &sources);
    assert_eq!(
        (&studio.item("6.jpg")["taken_at"], &studio.item("broken-exif.jpg")["taken_at"]),
        (&json!("2021-03-04T10:00:00"), &Value::Null)
    );

    image::RgbaImage::from_pixel(9, 16, image::Rgba([0, 0, 0, 0])).save(studio.path("clear.png")).unwrap();
    studio.ffmpeg("-i picture.png -vf scale=12000:600 panorama.jpg");
    let frames = shown(&studio, &["clear.png".into(), "panorama.jpg".into()]);
    files::assert_near(*frames[0].get_pixel(54, 96), [255; 3], "transparency");
    files::assert_near(*frames[1].get_pixel(20, 80), QUARTERS[0], "panorama");
}

#[test]
fn clips_of_every_kind_look_the_same() {
    const BT709: &str = "-colorspace bt709 -color_primaries bt709 -color_trc bt709";
    let studio = Studio::new();
    quartered().save(studio.path("picture.png")).unwrap();
    let clips = [
        ("plain.mp4", format!("-vf scale=out_color_matrix=bt709 {BT709}")),
        ("untagged.mkv", String::new()),
        ("full-range.mov", format!("-vf scale=out_color_matrix=bt709:out_range=pc -color_range pc {BT709}")),
        ("anamorphic.mp4", "-vf scale=180:640,setsar=2".into()),
        ("odd.webm", "-vf scale=45:81".into()),
        ("interlaced.ts", "-vf setfield=tff -flags +ildct+ilme -c:v libx264".into()),
        ("variable.mp4", "-vf select=lt(n\\,2)+gt(n\\,9) -vsync vfr".into()),
        ("two-pictures.mkv", "-filter_complex [0]negate,scale=90:90[small] -map [small] -map 0:v -disposition:v:0 0 -disposition:v:1 default".into()),
        ("surround.mp4", "-f lavfi -i sine -ac 6 -crf 20".into()),
    ];
    for (name, options) in &clips {
        studio.ffmpeg(&format!("-loop 1 -i picture.png {options} -t 0.6 -pix_fmt yuv420p {name}"));
    }
    studio.ffmpeg("-ss 0.2 -i plain.mp4 -c copy edit-list.mp4");
    // An iPhone's spatial track has a codec that ffmpeg cannot decode.
    studio.ffmpeg("-i plain.mp4 -f lavfi -i sine=d=0.6 -map 0 -map 1 -map 1 -c:v copy -c:a:0 alac -c:a:1 aac two-sounds.mov");
    let mut bytes = std::fs::read(studio.path("two-sounds.mov")).unwrap();
    while let Some(at) = bytes.windows(4).position(|name| name == b"alac") {
        bytes[at..at + 4].copy_from_slice(b"apac");
    }
    studio.write("spatial.mov", bytes);
    let sources = clips.iter().map(|(name, _)| *name).chain(["edit-list.mp4", "spatial.mov"]);
    assert_quartered(&studio, &sources.map(String::from).collect::<Vec<_>>());
    assert!(
        studio.samples("out.mp4", "atrim=1.0:1.1").iter().any(|sample| sample.abs() > 0.02),
        "the good track is heard"
    );
}

#[test]
#[cfg_attr(not(real_media), ignore = "KINREEL_TEST_MEDIA is not set")]
fn real_phone_files_import_with_the_manifests_facts_and_render() {
    let studio = Studio::new();
    let (_, results) = studio.try_json(&["import", real("phone").to_str().unwrap()]);
    let refused: Vec<_> =
        results.as_array().unwrap().iter().filter(|result| result["status"] != "added").collect();
    assert!(
        refused.len() == 1 && refused[0]["reason"].as_str().unwrap().contains("sound recording"),
        "{refused:?}"
    );

    let rows: Vec<_> = manifest("phone/").into_iter().filter(|row| row["kind"] != "audio").collect();
    let library = studio.list(&["library"]);
    assert_eq!(library.len(), rows.len() - 1, "the Live Photo is one item");
    for row in rows.iter().filter(|row| !row["path"].ends_with("train.mov")) {
        let item = library
            .iter()
            .find(|item| row["path"].ends_with(&format!("/{}", item["name"].as_str().unwrap())))
            .unwrap();
        assert_eq!(format!("{}x{}", item["width"], item["height"]), row["display_wxh"], "{item}");
        assert_eq!(item["kind"], if row["kind"] == "video" { "clip" } else { "photo" });
        assert!(
            (item["seconds"].as_f64().unwrap_or(0.0) - row["duration_s"].parse().unwrap_or(0.0)).abs()
                < 0.002,
            "{item}"
        );
        let stated =
            row["capture_date"].split(' ').take(2).collect::<Vec<_>>().join("T").replacen(':', "-", 2);
        assert!(item["taken_at"].as_str().unwrap_or("-").starts_with(&stated), "{item} for {stated}");
    }

    let sources: Vec<String> =
        rows.iter().map(|row| real(&row["path"]).to_str().unwrap().to_owned()).collect();
    let frames = shown(&studio, &sources);
    let frame = |name: &str| &frames[sources.iter().position(|source| source.contains(name)).unwrap()];
    for orientation in [2, 3, 4, 6, 8] {
        assert!(
            files::difference(frame("orientation_1"), frame(&format!("orientation_{orientation}"))) < 1.5
        );
    }
    let brightest =
        |name: &str| frame(name).pixels().map(|pixel| *pixel.0.iter().min().unwrap()).max().unwrap();
    assert!(
        ["hlg10", "hdr10", "iphone12promax", "iphone14pro"].iter().all(|name| brightest(name) > 215),
        "HDR whites are not grey"
    );
}

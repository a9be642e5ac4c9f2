//! The devices that `--device` knows, under Playwright's names.

use pith_browser::options::Viewport;

use super::given::size;

const DEVICES: &str = include_str!("devices.tsv");

/// The screen and user agent of a device, whose name may end in ` landscape`.
pub fn find(name: &str) -> Result<(Viewport, &'static str), String> {
    let rows = || DEVICES.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>());
    let wanted = pith_view::text::squash(name).to_lowercase();
    let (wanted, turned) = wanted.strip_suffix(" landscape").map_or((&*wanted, false), |name| (name, true));
    let found = rows().find_map(|row| {
        let [name, portrait, landscape, scale, kind, agent] = row[..] else { return None };
        let (width, height) = size(if turned { landscape } else { portrait }).ok()?;
        let mobile = kind == "mobile";
        let viewport = Viewport { width, height, scale: scale.parse().ok()?, mobile, touch: mobile };
        name.eq_ignore_ascii_case(wanted).then_some((viewport, agent))
    });
    found.ok_or_else(|| {
        let near = super::did_you_mean(wanted, rows().map(|row| row[0]));
        format!("no device is named {name:?}; names are like \"iPhone 15\" and \"Pixel 7 landscape\"{near}")
    })
}

//! Every setting. Within one source they take effect in this order.

mod browser;
mod pages;
mod refused;
mod server;

use std::sync::LazyLock;

use super::given::Read;
use super::setting::Setting;

/// The settings under their headings.
pub static SECTIONS: LazyLock<[(&str, Vec<Setting>); 9]> = LazyLock::new(|| {
    [
        ("Tools and replies", server::replies()),
        ("Browser", browser::launch()),
        ("Remote browsers", browser::remote()),
        ("Pages", pages::pages()),
        ("Network", pages::network()),
        ("Timeouts", browser::timeouts()),
        ("Files", server::files()),
        ("HTTP", server::http()),
        ("Not supported", refused::refused_settings()),
    ]
});

/// Every setting.
pub fn all() -> impl Iterator<Item = &'static Setting> {
    SECTIONS.iter().flat_map(|(_, settings)| settings)
}

/// Stores a value that has been read.
fn set<T: Into<U>, U>(place: &mut U, value: Read<T>) -> Read<()> {
    value.map(|value| *place = value.into())
}

//! Targets: lines of a view, selectors, the source of locators, and locator objects.
#![no_main]

use pith_browser::locator::Locator;

libfuzzer_sys::fuzz_target!(|text: &str| {
    Locator::is_explicit(text);
    pith_view::named::Wording::of_line(text);
    let object = serde_json::from_str(text).ok().and_then(|object| Locator::from_object(&object).ok());
    for locator in object.into_iter().chain(Locator::parse(text)) {
        locator.to_typescript();
        locator.to_object();
        assert_eq!(Locator::from_hops(locator.hops()), Some(locator));
    }
});

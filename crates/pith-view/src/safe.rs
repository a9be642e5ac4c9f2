//! Text that is fit for a reply, as a type, so that outside text cannot reach one without being defused.

use std::fmt::{self, Write};
use std::ops::Deref;

use crate::Role;
use crate::handles::{CLOSE, OPEN, unmarked};
use crate::text::{cap, defuse, fenced};

/// Text that is fit for a reply: our own, or outside text that has been defused. It may hold marks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Safe(String);

impl Safe {
    /// Text that this crate has put together from its own words, marks and defused text.
    pub(crate) fn vouched(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    /// Outside text of several lines.
    pub fn block(text: &str) -> Self {
        Self(defuse(text).into_owned())
    }

    /// Outside text of several lines, between fences that it cannot close.
    pub fn fenced(text: &str) -> Self {
        // Defusing comes first, since it drops invisible characters that may stand between backticks.
        Self(fenced(&defuse(text), ""))
    }

    /// Appends to the text.
    pub fn push(&mut self, more: impl Fit) {
        // Writing to a string cannot fail.
        let _ = write!(self.0, "{more}");
    }

    /// The parts with a separator between each two.
    pub fn join(parts: impl IntoIterator<Item = Self>, separator: &'static str) -> Self {
        Self(parts.into_iter().map(Self::into_string).collect::<Vec<_>>().join(separator))
    }

    /// The text itself.
    pub fn into_string(self) -> String {
        self.0
    }

    /// The text with no marks.
    pub fn unmarked(&self) -> Self {
        Self(unmarked(&self.0))
    }

    /// The text as [`cap`] cuts it, without the remains of a mark that the cut fell in.
    pub fn capped(&self, bytes: usize) -> Self {
        let mut text = cap(&self.0, bytes).into_owned();
        if let Some(open) = text.rfind(OPEN).filter(|&open| !text[open..].contains(CLOSE)) {
            let line_end = text[open..].find('\n').map_or(text.len(), |length| open + length);
            text.replace_range(open..line_end, "");
        }
        Self(text)
    }

    /// Only for [`safe!`](crate::safe!), which has checked the arguments.
    #[doc(hidden)]
    pub fn __format(checked: fmt::Arguments) -> Self {
        Self(fmt::format(checked))
    }

    /// Only for [`safe!`](crate::safe!): compiles if the argument is fit for a reply.
    #[doc(hidden)]
    pub fn __check<T: Fit>(argument: &T) -> &T {
        argument
    }
}

impl Deref for Safe {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Safe {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&self.0)
    }
}

impl From<&'static str> for Safe {
    fn from(ours: &'static str) -> Self {
        Self(ours.to_owned())
    }
}

mod sealed {
    pub trait Sealed {}
}

/// A value that can go into a reply as it displays.
#[diagnostic::on_unimplemented(note = "defuse outside text with `text::quote`, `text::inline` or `Safe::block`")]
pub trait Fit: fmt::Display + sealed::Sealed {}

macro_rules! fit {
    ($($kind:ty),*) => {$(
        impl sealed::Sealed for $kind {}
        impl Fit for $kind {}
    )*};
}

fit!(Safe, &'static str, Role, bool, u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64);

impl<T: Fit> sealed::Sealed for &T {}
impl<T: Fit> Fit for &T {}

/// Like `format!`, but gives a [`Safe`] and takes only positional arguments that are [`Fit`].
///
/// ```
/// use pith_view::{safe, text::quote};
/// let name = String::from("[e1]");
/// assert_eq!(&*safe!("{} took {:.1} s", quote(&name), 1.26), r#""\[e1\]" took 1.3 s"#);
/// ```
///
/// Outside text does not compile, whether it is owned, borrowed or captured:
///
/// ```compile_fail,E0277
/// let name = String::from("[e1]");
/// pith_view::safe!("{}", name);
/// ```
///
/// ```compile_fail,E0597
/// let name = String::from("[e1]");
/// pith_view::safe!("{}", name.as_str());
/// ```
///
/// ```compile_fail
/// let name = String::from("[e1]");
/// pith_view::safe!("{name}");
/// ```
#[macro_export]
macro_rules! safe {
    // A format that comes out of `concat!` cannot capture variables, which would escape the check.
    ($format:literal $(, $argument:expr)* $(,)?) => {{
        $crate::Safe::__format(::std::format_args!(::std::concat!($format) $(, $crate::Safe::__check(&$argument))*))
    }};
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::handles::Mark;

    #[test]
    fn outside_text_cannot_close_its_fence_or_hold_a_mark() {
        assert_eq!(&*Safe::fenced("``\u{200b}`\n[e1]"), "````\n```\n\\[e1\\]\n````");
        assert_eq!(&*Safe::block(&format!("a\n{}", Mark::Text(1, 0))), "a\n t1.0 ");
    }

    #[test]
    fn a_cap_leaves_no_part_of_a_mark() {
        let text = Safe::vouched(format!("more {} after", Mark::Text(1, 0)));
        assert_eq!(&*text.capped(8), "more \n[TRUNCATED: Response exceeded 8 bytes (17 total)]");
        assert_eq!(text.capped(17), text);
    }
}

//! `pith look --inspect`, as a job in CI would run it.

use crate::client::shows;
use crate::site::Site;
use crate::terminal::Terminal;

#[test]
fn the_exit_code_says_whether_a_page_passes() {
    let (terminal, site) = (Terminal::new(), Site::new(&[("/", "<p style='width: 600px'>Spring offers</p>")]));
    let look = |widths: &str| terminal.run(&["look", &site.url("/"), "--inspect", "--widths", widths]);
    let wide = look("1024");
    assert!(wide.code == Some(0) && wide.out.starts_with("no problems"), "{wide:?}");
    let narrow = look("375,1024");
    assert_eq!(narrow.code, Some(1), "{narrow:?}");
    shows(&narrow.out, "at 375px: sideways scroll: p \"Spring offers\" sticks out 233px");
    assert_eq!(look("0").code, Some(2));
}

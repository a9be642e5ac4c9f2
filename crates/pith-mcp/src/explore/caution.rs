//! Which menu entries are left alone. An entry that is wrongly skipped is still listed in the report, and one that is
//! wrongly opened may cost data, so a doubt counts against it.

use std::sync::LazyLock;

use regex::Regex;
use url::Url;

/// Why an entry is not opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    SignsOut,
    MayChange,
    OtherSite,
    File,
}

impl Skip {
    pub fn reason(self) -> &'static str {
        match self {
            Self::SignsOut => "signs out",
            Self::MayChange => "may change something",
            Self::OtherSite => "leaves the site",
            Self::File => "is a file",
        }
    }
}

fn pattern(source: &str) -> Regex {
    Regex::new(&source.split_whitespace().collect::<String>().replace('_', " ")).expect("a valid pattern")
}

// In these patterns white space means nothing and `_` stands for a space.
static SIGN_OUT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b((log|sign)_?(me_)?(out|off) | exit | quit | end_session | disconnect | switch_(user|account) | abmelden | ausloggen
        | d[eé]connexion | d[eé]connecter | (cerrar|terminar|encerrar)_(sesi[oó]n|sess[aã]o) | salir | sair | esci | uitloggen
        | afmelden | wyloguj | logga_ut | вы(ход|йти))\b | 退出 | 登出 | 注销 | ログアウト | サインアウト | 로그아웃",
    )
});
/// Words that destroy or change wherever they stand.
static CHANGE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(del | delete | remove | destroy | purge | wipe | erase | truncate | discard | reset | clear | flush | empty | revoke
        | cancel | terminate | kill | deactivate | disable | suspend | ban | uninstall | unsubscribe | unlink | unpublish
        | shut_?down | power_?off | restart | reboot | regenerate | rebuild | reindex | impersonate | refund | l[oö]e?schen
        | entfernen | zur[uü]cksetzen | supprimer | effacer | r[eé]initialiser | eliminar? | borrar | excluir | apagar | remover
        | cancella | verwijderen | usuń | удалить | очистить | сбросить)\b | 删除 | 刪除 | 清空 | 重置 | 削除 | 삭제",
    )
});
/// Words that are commands at the start of a label, though they also begin the names of pages: "Leave requests".
static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(archive_ | trash_ | (close | drop | leave | send | run | pay | buy | lock | block | publish | approve | reject | accept | decline
        | mark | sync | restore | rollback | roll_back | revert | rotate | stop | pause | deploy | merge | enable | activate | save
        | submit | confirm | apply | toggle | install | upgrade | subscribe | (un)?(follow|star|watch) | move_to)\b)",
    )
});
static PAGE_NOUN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"_(requests | history | list | reports? | slips | logs? | overview | management | settings | policy | status | balances?)$",
    )
});
/// Parameters that a site remembers for the user, or that authorise a change.
static ACTING_PARAMETER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^(lang|language|locale|theme)$ | csrf | xsrf | nonce | sesskey"));
static FILE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\.(pdf|csv|tsv|xlsx?|docx?|pptx?|zip|gz|tgz|bz2|xz|7z|tar|exe|msi|dmg|deb|rpm|apk|iso|rss|atom|ics|sql|mp[34]|png|jpe?g)$",
    )
});

/// The words of a label or an address, in lower case: `/user/deleteAll` is `user delete all`.
fn words(text: &str) -> String {
    let mut spaced = String::new();
    let mut after_lower = false;
    for c in text.chars() {
        if c.is_uppercase() && after_lower {
            spaced.push(' ');
        }
        after_lower = c.is_lowercase();
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
    }
    pith_view::text::squash(&spaced.to_lowercase())
}

/// Why an entry must not be opened, if there is a reason. `acts` is whether its markup says that it sends something.
pub fn judge(label: &str, address: Option<&Url>, acts: bool, site: &Url) -> Option<Skip> {
    let label = words(label);
    let path = address.map_or(String::new(), |url| words(&url[url::Position::BeforePath..]));
    let says = |pattern: &Regex| pattern.is_match(&label) || pattern.is_match(&path);
    let commands = COMMAND.is_match(&label) && !PAGE_NOUN.is_match(&label) && !label.ends_with("navigation");
    let remembered = address.is_some_and(|url| url.query_pairs().any(|(name, _)| ACTING_PARAMETER.is_match(&name)));
    if says(&SIGN_OUT) {
        Some(Skip::SignsOut)
    } else if address.is_some_and(|url| url.origin() != site.origin()) {
        Some(Skip::OtherSite)
    } else if address.is_some_and(|url| FILE.is_match(url.path())) {
        Some(Skip::File)
    } else {
        (acts || commands || remembered || says(&CHANGE)).then_some(Skip::MayChange)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judged(label: &str, address: &str) -> Option<Skip> {
        let site = Url::parse("http://shop.test/").unwrap();
        judge(label, Some(&site.join(address).unwrap()), false, &site)
    }

    #[test]
    fn either_the_label_or_the_address_is_enough() {
        for (label, address, skip) in [
            ("Log out", "/bye", Skip::SignsOut),
            ("Goodbye", "/auth/signOut", Skip::SignsOut),
            ("Abmelden", "/x", Skip::SignsOut),
            ("退出登录", "/x", Skip::SignsOut),
            ("Delete all data", "/x", Skip::MayChange),
            ("Tidy up", "/index.php?action=purge_cache", Skip::MayChange),
            ("Close my account", "/x", Skip::MayChange),
            ("Mark all as read", "/x", Skip::MayChange),
            ("Deutsch", "/?lang=de", Skip::MayChange),
            ("Help", "http://help.shop.test/", Skip::OtherSite),
            ("Write to us", "mailto:a@shop.test", Skip::OtherSite),
            ("Prices", "/prices.PDF", Skip::File),
        ] {
            assert_eq!(judged(label, address), Some(skip), "{label}");
        }
    }

    #[test]
    fn pages_whose_names_only_sound_like_commands_are_opened() {
        for label in
            ["Deleted items", "Archive", "Leave requests", "Blog outline", "Presets", "Payments", "Starred", "Add"]
        {
            assert_eq!(judged(label, &format!("/{}", label.replace(' ', "-"))), None, "{label}");
        }
    }
}

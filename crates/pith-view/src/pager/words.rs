//! What the controls of a pager are called. These lists come second, where structure alone cannot tell.

/// Whole words, in lower case.
const NEXT: &str = "next older weiter nächste nächsten vorwärts ältere suivant suivante suivants suivantes siguiente \
    siguientes próxima próximo próximos seguinte successivo successiva successivi prossima avanti volgende nästa neste \
    næste seuraava następna następny następne dalej další ďalšia następną következő următoarea următor sonraki ileri \
    далее дальше вперед вперёд следующая следующую следующие далі наступна следваща sljedeća naslednja επόμενη επόμενο \
    berikutnya selanjutnya seterusnya tiếp التالي التالية הבא بعدی अगला ถัดไป หน้าถัดไป 다음 次 次へ 次のページ 次ページ \
    次のページへ 下一页 下一頁 下页 后页";
const PREVIOUS: &str = "previous prev newer zurück vorherige vorherigen neuere jüngere précédent précédente précédents anterior \
    anteriores precedente indietro vorige föregående forrige edellinen poprzednia poprzedni wstecz předchozí előző \
    önceki назад предыдущая предыдущую предыдущие попередня προηγούμενη sebelumnya trước السابق הקודם قبلی पिछला ก่อนหน้า \
    이전 前 前へ 前のページ 前ページ 前のページへ 上一页 上一頁 上页 前页";
/// The starts of words for a page, and for what a list holds.
const PAGE: &str = "page pági pagi seite sida side sivu stron strán stran oldal sayfa страниц сторінк σελίδ halaman trang \
    الصفحة עמוד صفحه पृष्ठ 페이지 result posts entries items rows records einträge beiträge ergebnisse";
const MORE: &str = "more older mehr weitere plus davantage más mais altri altro altre più meer fler mer flere mere lisää \
    więcej další více viac több multe fazla ещё еще больше більше ще περισσότερα περισσότερων lainnya lagi banyak thêm \
    المزيد עוד بیشتر";
const LOAD: &str = "load show view see fetch laden anzeigen zeigen charger afficher voir cargar mostrar ver carregar carica \
    mostra toon tonen visa ladda vis last hent indlæs näytä lataa pokaż załaduj wczytaj načíst zobrazit betöltése \
    încarcă göster yükle показать загрузить показати завантажити φόρτωση muat tampilkan lihat xem tải عرض تحميل טען הצג";
/// Whole labels of scripts that put no spaces between words.
const LOAD_MORE: &str = "もっと見る もっとみる もっと読み込む さらに表示 さらに読み込む もっと表示 加载更多 載入更多 显示更多 顯示更多 \
    查看更多 더보기 โหลดเพิ่มเติม";
/// What "more" is asked for where it is not rows.
const NOT_ROWS: &str =
    "options actions details filters info information about settings optionen aktionen informationen";
/// Between a count and its total.
const OF: &str = "of von sur de di van av af z ze из з από dari / 件中";
/// What an icon's name holds beside its direction.
const ICON: &str = "icon arrow chevron angle caret keyboard navigate outlined rounded";
/// In words. A longer label is a headline.
const LONGEST_LABEL: usize = 6;

/// Which way a control leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Back,
    Forward,
}

fn has(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

fn words_of(label: &str) -> Vec<String> {
    let is_gap = |c: char| c.is_whitespace() || c.is_ascii_punctuation() || "…‹›«»←→↓".contains(c);
    label.split(is_gap).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// The direction that a label gives in words. "Next step" and "Next: Installing" give none.
pub(super) fn worded_direction(label: &str) -> Option<Direction> {
    let mut words = words_of(label);
    words.retain(|word| !has(ICON, word));
    words.dedup();
    let is_of_pages = |word: &String| {
        word.chars().all(|c| c.is_ascii_digit()) || PAGE.split_whitespace().any(|start| word.starts_with(start))
    };
    if words.len() > LONGEST_LABEL || words.len() > 1 && !words.iter().any(is_of_pages) {
        return None;
    }
    if words.iter().any(|word| has(NEXT, word)) {
        return Some(Direction::Forward);
    }
    words.iter().any(|word| has(PREVIOUS, word)).then_some(Direction::Back)
}

/// The way that an arrow points, as a sign or as the name of an icon, for text that runs from left to right.
pub(super) fn arrow_direction(label: &str) -> Option<Direction> {
    let is_only = |signs: &str| !label.is_empty() && label.chars().all(|c| signs.contains(c));
    if is_only(">›»→⟩❯▶►▸⇒＞") {
        return Some(Direction::Forward);
    }
    if is_only("<‹«←⟨❮◀◄◂⇐＜") {
        return Some(Direction::Back);
    }
    let mut words = words_of(label);
    words.retain(|word| !has(ICON, word));
    match &words[..] {
        [only] if only == "right" || only == "forward" => Some(Direction::Forward),
        [only] if only == "left" || only == "before" => Some(Direction::Back),
        _ => None,
    }
}

/// Whether a label asks for more rows. "Learn more" and "Show more options" do not.
pub(super) fn asks_for_more(label: &str) -> bool {
    let words = words_of(label);
    if has(LOAD_MORE, &words.concat()) {
        return true;
    }
    let is_of_rows = |word: &String| has(LOAD, word) || PAGE.split_whitespace().any(|start| word.starts_with(start));
    words.len() <= LONGEST_LABEL
        && words.iter().any(|word| has(MORE, word) || has(NEXT, word))
        && (words.len() == 1 || words.iter().any(is_of_rows))
        && !words.iter().any(|word| has(NOT_ROWS, word))
}

/// Whether the text between two numbers makes the second a total.
pub(super) fn joins_count_to_total(between: &str) -> bool {
    has(OF, &between.trim().to_lowercase())
}

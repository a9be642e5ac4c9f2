//! Links whose address is the page's own with one number changed or added.

/// The pieces of an address, without its scheme's and its parameters' signs. A fragment counts if it is a route.
fn pieces(address: &str) -> Vec<&str> {
    let address = match address.split_once('#') {
        Some((page, fragment)) if !fragment.contains(['/', '=']) => page,
        _ => address,
    };
    address.split(['/', '?', '&', '#']).filter(|piece| !piece.is_empty()).collect()
}

/// A piece as its one number and what stands around that.
fn numbered(piece: &str) -> Option<(String, usize)> {
    let start = piece.find(|c: char| c.is_ascii_digit())?;
    let end = piece[start..].find(|c: char| !c.is_ascii_digit()).map_or(piece.len(), |length| start + length);
    Some((format!("{}{}", &piece[..start], &piece[end..]), piece[start..end].parse().ok()?))
}

/// How a link's address differs from the page's.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Difference {
    /// What stands around the number, such as `page=`.
    pub name: String,
    /// The page's number, if its address has one.
    pub from: Option<usize>,
    pub to: usize,
}

impl Difference {
    pub fn between(page: &str, link: &str) -> Option<Self> {
        let (ours, theirs) = (pieces(page), pieces(link));
        let lost: Vec<&str> = ours.iter().copied().filter(|piece| !theirs.contains(piece)).collect();
        let gained: Vec<&str> = theirs.iter().copied().filter(|piece| !ours.contains(piece)).collect();
        match (&lost[..], &gained[..]) {
            ([old], [new]) => {
                let ((old_name, from), (name, to)) = (numbered(old)?, numbered(new)?);
                // A bare number is a record's, as in `/orders/12`, unless a word for a page precedes it.
                let is_of_record = name.is_empty() && !theirs.windows(2).any(|pair| pair == ["page", *new]);
                (old_name == name && !is_of_record).then_some(Self { name, from: Some(from), to })
            }
            ([], [new]) => numbered(new).filter(|(name, _)| !name.is_empty()).map(|(name, to)| Self::added(name, to)),
            ([], ["page", new]) => Some(Self::added(String::new(), new.parse().ok()?)),
            _ => None,
        }
    }

    fn added(name: String, to: usize) -> Self {
        Self { name, from: None, to }
    }

    /// Whether it is one page on from a page of so many rows, counted in pages or in rows.
    pub fn is_one_page_on(&self, rows: usize) -> bool {
        match self.from {
            Some(from) => self.to == from.saturating_add(1) || self.to == from.saturating_add(rows),
            None => self.to == 2 || self.to == rows && !self.is_page_size(),
        }
    }

    fn is_page_size(&self) -> bool {
        ["size", "limit", "per", "count"].iter().any(|word| self.name.to_lowercase().contains(word))
    }
}

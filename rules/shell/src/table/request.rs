//! The HTTP request that a run makes, whichever client it uses.

use base::args::Args;
use base::effect::{Run, is_known};
use base::text::among;

use super::{Deed, Http};

const METHODS: &str = "GET HEAD POST PUT PATCH DELETE OPTIONS";

#[derive(Debug)]
pub struct Request<'a> {
    /// In upper case.
    pub method: String,
    pub url: &'a str,
    pub headers: Vec<&'a str>,
    pub body: Vec<Part<'a>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part<'a> {
    Text(&'a str),
    /// The name of a file, or `-` for standard input.
    File(&'a str),
}

impl<'a> Request<'a> {
    pub fn of(run: &'a Run) -> Option<Self> {
        let client = |deed| if let Deed::Requests(client) = deed { Some(client) } else { None };
        let (client, fit) = super::find(&run.command, client)?;
        let args = run.command.args();
        if client.takes_items {
            Self::of_items(client, &args, run)
        } else {
            Self::of_options(client, &args, fit.verbs.len())
        }
    }

    /// Whether it may change something. A GraphQL query is posted, and only asks.
    pub fn writes(&self) -> bool {
        let asks =
            |part: &Part| matches!(part, Part::Text(text) if is_known(text) && !text.contains("mutation"));
        let is_query = self.url.ends_with("graphql") && self.body.iter().all(asks);
        !is_query && !among(&self.method, "GET HEAD OPTIONS")
    }

    fn of_options(client: &Http, args: &Args<'a>, verbs: usize) -> Option<Self> {
        let texts =
            args.values(client.texts).map(|text| text.strip_prefix('@').map_or(Part::Text(text), Part::File));
        let body: Vec<_> = texts.chain(args.values(client.files).map(Part::File)).collect();
        let implied = client.implied.iter().find(|(options, _)| args.has(options)).map(|(_, method)| *method);
        let operands = || args.operands.iter().copied().enumerate().skip(verbs);
        let address = operands().find(|(_, word)| word.contains("://"));
        let address =
            address.or(operands().find(|(at, _)| !args.is_doubtful(*at))).or(operands().next_back());
        Some(Self {
            method: method(args.value(client.method).or(implied), !body.is_empty()),
            url: args.value("--url").or(address.map(|(_, word)| word))?,
            headers: args.values(client.headers).collect(),
            body,
        })
    }

    /// `[METHOD] URL [Header:value] [field=value] [query==value]`, as HTTPie takes them.
    fn of_items(client: &Http, args: &Args<'a>, run: &'a Run) -> Option<Self> {
        let named = args.operands.first().copied().filter(|word| among(&word.to_uppercase(), METHODS));
        let (url, items) = args.operands[usize::from(named.is_some())..].split_first()?;
        let is_header = |item: &&str| {
            item.find([':', '='])
                .is_some_and(|at| item[at..].starts_with(':') && !item[at..].starts_with(":="))
        };
        let (headers, fields): (Vec<&str>, Vec<&str>) = items.iter().copied().partition(is_header);
        let raw = args.value(client.texts).or(run.stdin.as_deref());
        let sends = raw.is_some() || fields.iter().any(|field| !field.contains("=="));
        let mut body: Vec<_> = fields.into_iter().chain(raw).map(Part::Text).collect();
        body.sort();
        Some(Self { method: method(named, sends), url, headers, body })
    }
}

fn method(named: Option<&str>, sends: bool) -> String {
    named.unwrap_or(if sends { "POST" } else { "GET" }).to_uppercase()
}

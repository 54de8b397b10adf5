// Package prose reads the Markdown that people and agents write: it finds a
// row's summary, its options, and what an agent should mend.
//
// Everything here is pure and runs under a workspace's write lock, on untrusted
// text. So a long text is only ever scanned by lines, and the parser sees an
// excerpt of it whose cost is bounded.
package prose

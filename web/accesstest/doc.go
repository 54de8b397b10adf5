// Package accesstest holds the tests that cross every route, page and agent
// tool with every role and kind of credential, in its own and a foreign workspace.
//
// Its table is in testdata, a row for each call: "METHOD PATH | WHO | BODY". A
// route or a tool with no row fails the test.
//
//   - PATH is the route's, with {workspace} and the things of a tenant in place of
//     its parameters. API stands for /api/v1/w/{workspace}, and PAGE for /w/{workspace}.
//     A tool's row starts with TOOL and its name.
//   - WHO names the credentials that may make the call, or groups of them. It
//     ends in ! if success spoils the tenant for the next call.
//   - BODY is JSON, or a form.
package accesstest

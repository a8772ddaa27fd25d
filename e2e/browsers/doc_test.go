// Package browsers runs the main flows of the console and the reply page in Firefox and WebKit, against the built binary.
package browsers

// Package webdrivertest drives real Firefox and WebKit from a test, on Linux, over W3C WebDriver.
//
// Each browser has a fresh home, and a proxy that refuses every address but loopback.
// A [Page] fails its test when a step fails, and when a script throws after the page has loaded.
package webdrivertest

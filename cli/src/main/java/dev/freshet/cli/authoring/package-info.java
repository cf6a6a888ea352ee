/** Help with writing a pipeline: a first one from sample files, and running the tests that it holds. */
@NullMarked
package dev.freshet.cli.authoring;

import org.jspecify.annotations.NullMarked;

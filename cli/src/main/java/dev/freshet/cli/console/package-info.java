@NullMarked
package dev.freshet.cli.console;

import org.jspecify.annotations.NullMarked;

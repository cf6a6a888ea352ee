@NullMarked
package dev.freshet.cli.options;

import org.jspecify.annotations.NullMarked;

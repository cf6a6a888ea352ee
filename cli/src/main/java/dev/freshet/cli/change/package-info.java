@NullMarked
package dev.freshet.cli.change;

import org.jspecify.annotations.NullMarked;

/** The freshet command. It parses, wires modules together and prints. */
@NullMarked
package dev.freshet.cli;

import org.jspecify.annotations.NullMarked;

@NullMarked
package dev.freshet.cli.load;

import org.jspecify.annotations.NullMarked;

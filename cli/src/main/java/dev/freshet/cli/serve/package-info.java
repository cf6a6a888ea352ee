@NullMarked
package dev.freshet.cli.serve;

import org.jspecify.annotations.NullMarked;

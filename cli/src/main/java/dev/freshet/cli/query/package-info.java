@NullMarked
package dev.freshet.cli.query;

import org.jspecify.annotations.NullMarked;

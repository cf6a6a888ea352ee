@NullMarked
package dev.freshet.adsa.change;

import org.jspecify.annotations.NullMarked;

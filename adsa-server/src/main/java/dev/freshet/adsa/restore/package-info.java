@NullMarked
package dev.freshet.adsa.restore;

import org.jspecify.annotations.NullMarked;

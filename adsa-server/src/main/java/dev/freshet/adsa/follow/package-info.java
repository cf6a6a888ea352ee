@NullMarked
package dev.freshet.adsa.follow;

import org.jspecify.annotations.NullMarked;

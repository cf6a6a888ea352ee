@NullMarked
package dev.freshet.adsa.node;

import org.jspecify.annotations.NullMarked;

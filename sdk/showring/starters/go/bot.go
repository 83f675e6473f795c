// A bot for GAME_SLUG. `showring rules GAME_SLUG` describes its actions and its view.
// As it stands it knows a little about Plant, and plays any other game at random.
package main

import (
	"math/rand"
	"strings"
)

// act chooses one of turn.Actions. Print notes with the log package.
func act(turn Turn) string {
	best := turn.Actions[rand.Intn(len(turn.Actions))]
	for _, place := range rand.Perm(len(turn.Actions)) {
		if action := turn.Actions[place]; worth(turn, action) > worth(turn, best) {
			best = action
		}
	}
	return best
}

// In Plant an action is a crop and a square, as in "corn a1". Corn scores most, and a field that is covered is lost.
func worth(turn Turn, action string) (points int) {
	crop, square, _ := strings.Cut(action, " ")
	if owner, taken := turn.Facts["board."+square+".owner"]; taken && owner == turn.Facts["seat"] {
		points = -2
	} else if taken {
		points = 2
	}
	if crop == "corn" {
		points++
	}
	return points
}

// Speaks Showring's line protocol, and asks bot.go for each move.

package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
)

type Turn struct {
	Facts   map[string]string // the view, by paths such as "scores.0"
	Actions []string
	MsLeft  int
}

func main() {
	fmt.Println("ready flat")
	turn := Turn{Facts: map[string]string{}}
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		switch word, rest, _ := strings.Cut(input.Text(), " "); word {
		case "fact":
			path, value, _ := strings.Cut(rest, " ")
			turn.Facts[path] = value
		case "action":
			turn.Actions = append(turn.Actions, rest)
		case "go":
			turn.MsLeft, _ = strconv.Atoi(rest)
			fmt.Println(act(turn))
			turn = Turn{Facts: map[string]string{}}
		}
	}
}

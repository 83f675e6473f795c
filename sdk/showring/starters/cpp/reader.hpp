// Speaks Showring's line protocol, and asks bot.cpp for each move.
#pragma once
#include <iostream>
#include <map>
#include <string>
#include <vector>

struct Turn {
    std::map<std::string, std::string> facts;  // the view, by paths such as "scores.0"
    std::vector<std::string> actions;
    long ms_left = 0;

    // Empty if the view has no such path.
    std::string fact(const std::string& path) const {
        auto found = facts.find(path);
        return found == facts.end() ? "" : found->second;
    }
};

inline void play(std::string (*act)(const Turn&)) {
    std::ios::sync_with_stdio(false);
    std::cout << "ready flat" << std::endl;
    Turn turn;
    for (std::string word, rest; std::cin >> word && std::getline(std::cin, rest);) {
        rest.erase(0, 1);
        if (word == "fact") {
            size_t space = rest.find(' ');
            turn.facts[rest.substr(0, space)] = rest.substr(space + 1);
        } else if (word == "action") {
            turn.actions.push_back(rest);
        } else if (word == "go") {
            turn.ms_left = std::stol(rest);
            std::cout << act(turn) << std::endl;
            turn = Turn();
        }
    }
}

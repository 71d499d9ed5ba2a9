#!/bin/sh
npm test -- "$1"
